"""Dividing the input into shards, and encoding one of them into the shared folder.

A shard's log is named by all that decides its contents, and gets that name only when it is
finished. So a rerun can trust each log that it finds, and a shard may safely be done twice.
"""

import hashlib
import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from ..reference.tokenizer import pipeline_of
from . import sizes
from .documents import Parser
from .inputs import Input
from .job import Job
from .lanes import encode_inputs
from .portions import grouped, portions
from .results import LOG_FORMAT, write_log


@dataclass(frozen=True)
class Shard:
    sources: tuple[Input, ...]
    log: Path
    versions: str

    def is_finished(self) -> bool:
        return self.log.is_file()


def plan_shards(job: Job, sources: Sequence[Input], folder: Path) -> list[Shard]:
    for source in sources:
        if source.size is None:
            raise ValueError(f"a cluster cannot read {source.name}; save it as a file first")
    versions, parser = _versions(job), Parser(job.options, None)
    divided = (portion for source in sources for portion in portions(source, parser, sizes.SHARD))
    shards = []
    for group in grouped(divided, sizes.SHARD):
        name = repr([LOG_FORMAT, job.settings, job.on_error, versions, group]).encode()
        shards.append(Shard(tuple(group), folder / hashlib.sha256(name).hexdigest()[:32], versions))
    return shards


def encode_shard(job: Job, shard: Shard) -> None:
    """Run on a worker."""
    _check_worker(job, shard)
    folder = shard.log.parent
    draft = folder / f"draft-{os.urandom(8).hex()}"
    try:
        with (
            draft.open("wb") as file,
            closing(encode_inputs(job, shard.sources, folder)) as results,
        ):
            write_log(file, results, job.dtype)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(shard.log)
    except OSError:
        if not shard.is_finished():  # else another worker came first
            raise
    finally:
        draft.unlink(missing_ok=True)


def _check_worker(job: Job, shard: Shard) -> None:
    if (versions := _versions(job)) != shard.versions:
        raise ValueError(f"a worker has {versions}, not {shard.versions}, so its ids may differ")
    for path in shard.log.parent, *(source.path for source in shard.sources):
        if path and not path.exists():
            raise ValueError(f"a worker cannot see {path}; all must share it, at the same path")
    for source in shard.sources:
        if source.path and source.snapshot and not source.snapshot.starts(source.path):
            raise ValueError(f"{source.name} changed during the run, or a worker sees another file")


def _versions(job: Job) -> str:
    """Name what the ids depend on beside the model's files, which must be alike everywhere."""
    for stage in pipeline_of(job.tokenizer).stages:
        stage.check_same_elsewhere()
    return " and ".join(f"{name} {metadata.version(name)}" for name in ("tokenmirror", "regex"))
