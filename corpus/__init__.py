"""Tokenizing whole corpora, in bounded memory.

inputs → reading → records → chunks → encoding → arrays → output
                                      (cluster: the same, a shard at a time)
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:  # `reference` imports this module, to export its function
    from ..reference.formats.model_file import PathLike
    from ..reference.tokenizer import Tokenizer

JSON_LINES_NAMES = (".json", ".json.gz", ".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz")


def tokenize_files(
    tokenizer: Tokenizer,
    inputs: PathLike | Iterable[PathLike],
    prefix: PathLike,
    *,
    lines: bool = False,
    separator: str | None = None,
    field: str | None = None,
    encoding: str = "utf-8",
    eos: bool = False,
    parse_special: bool = False,
    add_special: bool = False,
    on_error: Literal["stop", "skip"] = "stop",
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int | None], object] | None = None,
) -> dict[str, Any]:
    """Write PREFIX.ids.npy, PREFIX.offsets.npy and PREFIX.manifest.json. Return the manifest.

    Inputs are files, gzipped or not, folders, and "-" for standard input. A file is one document,
    unless it is parted by `lines` or at a `separator`, or is JSON Lines with the text in `field`.
    `scheduler` is the address of a Dask cluster that sees the same paths. `progress` is given the
    bytes of input done so far, and their total if that is known.
    """
    from ..reference.fork_safety import NO_FORK

    with NO_FORK:  # imported here, so that importing tokenmirror does not import numpy
        from .arrays import Arrays
        from .cluster import encode_on_cluster
        from .encoding import encode_inputs
        from .inputs import find_inputs
        from .job import Job
        from .options import Options
        from .output import Output

    options = Options(lines, separator, field, encoding, eos, parse_special, add_special)
    job = Job(tokenizer, options, on_error, threads)
    output = Output(prefix)
    sources = find_inputs(inputs, output.paths)
    if field is None and (odd := [s.name for s in sources if s.name.endswith(JSON_LINES_NAMES)]):
        warnings.warn(f"{odd[0]} is read as plain text; for JSON Lines give --field", stacklevel=2)
    known_sizes = [source.size for source in sources if source.size is not None]
    done, total = 0, sum(known_sizes) if len(known_sizes) == len(sources) else None

    def advance(size: int) -> None:
        nonlocal done
        done += size
        if progress:
            progress(done, total)

    with output.working():
        with Arrays(output.draft, job.dtype) as arrays:
            if scheduler is None:
                encode_inputs(job, sources, arrays, advance)
            else:
                encode_on_cluster(job, sources, arrays, advance, scheduler, output.shards)
        tally = arrays.tally
        if tally.skipped and not tally.documents:
            raise ValueError(f"every record is bad; the first is {tally.first_skipped[0]}")
        manifest = job.manifest(tally)
        output.publish(manifest)
    for problem in tally.first_skipped:
        warnings.warn(f"skipped {problem}", stacklevel=2)
    return manifest
