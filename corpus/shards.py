"""Dividing the input into shards, and encoding one of them into the shared folder.

A shard's folder is named by all that decides its contents, and gets that name only when it is
finished. So a rerun can trust each folder that it finds, and a shard may safely be done twice.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from importlib import metadata
from pathlib import Path

from ..reference.tokenizer import pipeline_of
from . import sizes
from .arrays import Arrays, Tally
from .encoding import encode_inputs
from .inputs import Input
from .job import Job
from .output import write_json
from .reading import GZIP_MAGIC

TALLY = "tally.json"


@dataclass(frozen=True)
class Shard:
    sources: tuple[Input, ...]
    folder: Path
    versions: str

    @property
    def size(self) -> int:
        return sum(source.length for source in self.sources)

    def is_finished(self) -> bool:
        return self.folder.is_dir()

    def add_to(self, arrays: Arrays) -> None:
        tally = Tally(**json.loads((self.folder / TALLY).read_bytes()))
        arrays.add_finished(self.folder)
        arrays.tally.add_skipped(tally.skipped, tally.first_skipped)


def plan_shards(job: Job, sources: Iterable[Input], folder: Path) -> list[Shard]:
    versions = _versions(job)
    groups: list[list[Input]] = []
    size = sizes.SHARD
    for portion in (portion for source in sources for portion in _portions(job, source)):
        if size >= sizes.SHARD:
            groups.append([])
            size = 0
        groups[-1].append(portion)
        size += portion.length + sizes.FILE_OVERHEAD
    names = (repr([job.settings, job.on_error, versions, group]).encode() for group in groups)
    return [
        Shard(tuple(group), folder / hashlib.sha256(name).hexdigest()[:32], versions)
        for group, name in zip(groups, names, strict=True)
    ]


def _portions(job: Job, source: Input) -> Iterator[Input]:
    """Divide a file between lines, if that is where records end and the bytes show them."""
    if source.path is None or source.size is None:
        raise ValueError(f"a cluster cannot read {source.name}; save it as a file first")
    start = 0
    if job.options.by_line and job.options.is_utf8 and source.size > sizes.SHARD:
        with source.path.open("rb") as file:
            is_gzip = file.read(len(GZIP_MAGIC)) == GZIP_MAGIC
            while not is_gzip and start + sizes.SHARD < source.size:
                file.seek(start + sizes.SHARD)
                while (rest := file.readline(sizes.BLOCK)) and not rest.endswith(b"\n"):
                    pass
                yield replace(source, start=start, end=file.tell())
                start = file.tell()
    if not start or start < source.size:
        yield replace(source, start=start)


def encode_shard(job: Job, shard: Shard) -> None:
    """Run on a worker."""
    _check_worker(job, shard)
    draft = shard.folder.with_name(f"draft-{os.urandom(8).hex()}")
    draft.mkdir()
    try:
        with Arrays(draft, job.dtype) as arrays:
            encode_inputs(job, shard.sources, arrays, lambda _: None)
        write_json(draft / TALLY, asdict(arrays.tally))
        draft.rename(shard.folder)
    except OSError:
        if not shard.is_finished():  # else another worker came first
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _check_worker(job: Job, shard: Shard) -> None:
    if (versions := _versions(job)) != shard.versions:
        raise ValueError(f"a worker has {versions}, not {shard.versions}, so its ids may differ")
    for path in shard.folder.parent, *(source.path for source in shard.sources):
        if path and not path.exists():
            raise ValueError(f"a worker cannot see {path}; all must share it, at the same path")
    for source in shard.sources:
        if source.path and source.path.stat().st_size != source.size:
            raise ValueError(f"{source.name} changed during the run, or a worker sees another file")


def _versions(job: Job) -> str:
    """Name what the ids depend on beside the model's files, which must be alike everywhere."""
    for stage in pipeline_of(job.tokenizer).stages:
        stage.check_same_elsewhere()
    return " and ".join(f"{name} {metadata.version(name)}" for name in ("tokenmirror", "regex"))
