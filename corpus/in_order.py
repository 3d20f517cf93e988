"""Running tasks on threads, with only a few under way at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Generic, NamedTuple, TypeVar

from . import sizes

Value = TypeVar("Value")
TASKS_A_THREAD = 3


class Task(NamedTuple, Generic[Value]):
    run: Callable[[], Value]
    size: int
    """The bytes of text that it holds."""


@contextmanager
def thread_pool(threads: int) -> Iterator[Executor]:
    pool = ThreadPoolExecutor(threads)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def run_in_order(tasks: Iterable[Task[Value]], pool: Executor, threads: int) -> Iterator[Value]:
    """Keep that many of the pool's threads busy."""
    most_held = max(sizes.LONGEST_UNCUT, threads * sizes.ROW_GROUP)
    waiting: deque[tuple[Future[Value], int]] = deque()
    held = 0
    for task in tasks:
        waiting.append((pool.submit(task.run), task.size))
        held += task.size
        while len(waiting) > TASKS_A_THREAD * threads or held > most_held:
            future, size = waiting.popleft()
            held -= size
            yield future.result()
    while waiting:
        yield waiting.popleft()[0].result()
