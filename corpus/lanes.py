"""Encoding inputs on this machine's threads, and giving the results in order.

A compressed file can only be read from its start, and one reader is too slow for many threads. So
several files are read at once, each in a *lane*. The calling thread's lane gives its results at
once. Those of the others wait on disk for their turn, so that memory stays bounded.
"""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor, Future
from itertools import groupby, takewhile
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple

from ..reference.cpus import thread_count
from . import sizes
from .documents import Parser
from .encoding import Encoder
from .formats import PARQUET, Format
from .in_order import run_in_order, thread_pool
from .inputs import Input
from .job import Job
from .parquet import ParquetTable
from .portions import grouped, portions
from .results import Result, read_log, write_log
from .tables import open_table

GROUPS_AHEAD_A_LANE = 2


class Group(NamedTuple):
    """Inputs that one lane reads in a row."""

    sources: list[Input]
    lanes: int
    """How many such readers would keep all threads busy."""


def encode_inputs(
    job: Job, sources: Sequence[Input], folder: Path
) -> Generator[Result, None, None]:
    """Yield the results, up to a bad record that stops the job. Logs are kept in the folder."""
    threads = thread_count(job.threads)
    groups = _groups(job, sources, threads)
    count = min(max(group.lanes for group in groups), sum(group.lanes > 1 for group in groups))
    with thread_pool(threads) as pool:
        lanes = Lanes(job, pool, threads)
        if count < 2:
            yield from lanes.encode(sources, threads)
            return
        with TemporaryDirectory(dir=folder) as logs:
            yield from lanes.encode_side_by_side(groups, count, Path(logs))


class Lanes:
    def __init__(self, job: Job, pool: Executor, threads: int) -> None:
        self._job, self._pool, self._threads = job, pool, threads
        self._encoder, self._has_ended = Encoder(job), Event()

    def encode(self, sources: Sequence[Input], threads: int) -> Iterator[Result]:
        for results in run_in_order(self._encoder.tasks(sources), self._pool, threads):
            for result in results:
                yield result
                if result.bad_records and self._job.on_error == "stop":
                    return

    def encode_side_by_side(
        self, groups: Sequence[Group], lanes: int, folder: Path
    ) -> Iterator[Result]:
        slow = [n for n, group in enumerate(groups) if group.lanes > 1]
        # This thread reads every `lanes`-th slow group itself, so that one needs no log on disk.
        to_start = deque(n for place, n in enumerate(slow) if place % lanes)
        share, logs = ceil(self._threads / lanes), dict[int, Future[Path]]()
        with thread_pool(lanes - 1) as readers:
            try:
                for n, group in enumerate(groups):
                    while to_start and len(logs) < GROUPS_AHEAD_A_LANE * (lanes - 1):
                        ahead = to_start.popleft()
                        path = folder / str(ahead)
                        logs[ahead] = readers.submit(self._log, groups[ahead].sources, share, path)
                    if n in logs:
                        yield from read_log(log := logs.pop(n).result(), self._job.dtype)
                        log.unlink()
                    else:
                        threads = share if group.lanes > 1 else self._threads
                        yield from self.encode(group.sources, threads)
            finally:
                self._has_ended.set()

    def _log(self, sources: Sequence[Input], threads: int, path: Path) -> Path:
        results = takewhile(lambda _: not self._has_ended.is_set(), self.encode(sources, threads))
        with path.open("wb") as file:
            write_log(file, results, self._job.dtype)
        return path


def _groups(job: Job, sources: Sequence[Input], threads: int) -> list[Group]:
    """Give slow inputs groups of about `LANE` bytes. Other neighbours all share one group."""
    parser, lanes = Parser(job.options, None), dict[Format, int]()
    for source in sources:
        if source.format not in lanes:
            lanes[source.format] = _lanes_for(source, parser, threads)
    groups = []
    for wanted, run in groupby(sources, lambda source: lanes[source.format]):
        if wanted > 1:
            divided = (each for source in run for each in portions(source, parser, sizes.SHARD))
            groups += [Group(group, wanted) for group in grouped(divided, sizes.LANE)]
        else:
            groups.append(Group(list(run), 1))
    return groups


def _lanes_for(source: Input, parser: Parser, threads: int) -> int:
    """Only the first input of each format is asked, since one program usually wrote them all."""
    lanes = ceil(threads / (source.format.threads_fed or threads))
    if lanes > 1 and source.format == PARQUET:
        with open_table(source, parser) as table:
            if isinstance(table, ParquetTable) and all(map(table.is_small, table.groups)):
                return 1
    return lanes
