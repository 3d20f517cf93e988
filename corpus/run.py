"""One run, from finding the inputs to putting the output in place."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from ..reference.formats.model_file import PathLike
from .cluster import encode_on_cluster
from .inputs import Input, find_inputs
from .job import Job
from .lanes import encode_inputs
from .output import Output
from .results import Result
from .tally import Tally
from .writers import WRITERS

Progress = Callable[[int, int | None], object]


def run(
    job: Job,
    inputs: PathLike | Iterable[PathLike],
    prefix: PathLike,
    scheduler: str | None,
    progress: Progress | None,
) -> dict[str, Any]:
    output = Output(prefix, job.format)
    sources = find_inputs(inputs, output.paths(), skips_files=job.options.skips_files(job.on_error))
    tally = Tally(sources, job.options, job.on_error)
    with output.working():
        if scheduler is None:
            results = encode_inputs(job, sources, output.draft)
        else:
            results = encode_on_cluster(job, sources, output.shards, scheduler)
        with WRITERS[job.format](output.draft, job.dtype) as writer, closing(results):
            for result in kept(results, tally, reporter(sources, progress)):
                if result.bad_records:
                    writer.drop_open_document()
                writer.add(result.ids, result.ends)
            writer.finish()
        if _found_nothing(job, tally.documents, writer.id_count):
            if output.exists():
                raise ValueError(
                    f"the input holds no documents, so {output.prefix} stays as it was"
                )
            tally.last_warnings.append("the input holds no documents")
        manifest = job.manifest(tally.documents, writer.id_count, tally.skipped)
        output.publish(manifest)
    for warning in tally.last_warnings:
        warnings.warn(warning, stacklevel=3)
    return manifest


def kept(
    results: Iterable[Result], tally: Tally, advance: Callable[[int], None]
) -> Iterator[Result]:
    """Tally the results, and leave out what follows a bad chunk in its record."""
    try:
        for result in results:
            if tally.take(result):
                yield result
            advance(result.size)
            _give(tally.warnings)
        tally.finish()
    except (ValueError, OSError) as error:
        tally.blame_a_change(error)
        raise
    finally:
        _give(tally.warnings)  # before an error too, whose cause they may name


def _give(waiting: list[str]) -> None:
    while waiting:
        warnings.warn(waiting.pop(0), stacklevel=5)


def reporter(sources: Sequence[Input], progress: Progress | None) -> Callable[[int], None]:
    known = [source.size for source in sources if source.size is not None]
    done, total = 0, sum(known) if len(known) == len(sources) else None

    def advance(size: int) -> None:
        nonlocal done
        done += size
        if progress and size:
            progress(done, total)

    return advance


def _found_nothing(job: Job, documents: int, ids: int) -> bool:
    """An empty file or pipe is a document if it is taken whole, but not one worth having."""
    if job.options.record_separator is None:
        return ids == documents * len(job.before + job.after)
    return not documents
