"""Running tasks on threads, with only a few under way at a time."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Generic, TypeVar

from . import sizes

Result = TypeVar("Result")
TASKS_A_THREAD = 3


@dataclass(frozen=True)
class Task(Generic[Result]):
    run: Callable[[], Result]
    size: int
    """The characters that it holds."""


def run_in_order(
    tasks: Iterable[Task[Result]], threads: int | None
) -> Generator[Result, None, None]:
    threads = threads or usable_cpus()
    pool = ThreadPoolExecutor(threads)
    waiting: deque[tuple[Future[Result], int]] = deque()
    held = 0
    try:
        for task in tasks:
            waiting.append((pool.submit(task.run), task.size))
            held += task.size
            while len(waiting) > TASKS_A_THREAD * threads or held > sizes.LONGEST_UNCUT:
                future, size = waiting.popleft()
                held -= size
                yield future.result()
        while waiting:
            yield waiting.popleft()[0].result()
    finally:
        pool.shutdown(cancel_futures=True)


def usable_cpus() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
