"""The number of threads: what a caller may ask for, and how many are worth starting."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath


def check_threads(threads: int | None) -> None:
    if threads is not None and not (hasattr(threads, "__index__") and threads >= 1):
        raise ValueError(f"threads must be a whole number from 1, not {threads!r}")


def thread_count(threads: int | None) -> int:
    return int(threads or usable_cpus())


def usable_cpus() -> int:
    """Count the CPUs that this process may run on, but no more than its quota can keep busy."""
    if hasattr(os, "sched_getaffinity"):
        count = len(os.sched_getaffinity(0))
    else:
        count = os.cpu_count() or 1
    return min(count, cpu_quota() or count)


@cache
def cpu_quota(root: Path = Path("/")) -> int | None:
    """Return the CPUs' worth of time that Linux's control groups allow, rounded up.

    A container that is limited to two CPUs still sees all those of its host.
    """
    quotas = []
    for folder in _group_folders(root):
        # A file is missing where its controller is off, and "max" is no number.
        with suppress(OSError, ValueError):
            microseconds, period = map(int, _quota_and_period(folder))
            if microseconds > 0 and period > 0:  # version 1 writes -1 for no limit
                quotas.append(math.ceil(microseconds / period))
    return min(quotas, default=None)


def _group_folders(root: Path) -> Iterator[Path]:
    """Yield this process's groups and all above them, whose limits hold too.

    A container may have its own group mounted as the top, and then only the top exists.
    """
    try:
        lines = os.fsdecode((root / "proc/self/cgroup").read_bytes()).splitlines()
    except OSError:  # not Linux
        return
    for line in lines:
        controllers, _, path = line.partition(":")[2].partition(":")
        if not controllers or "cpu" in controllers.split(","):  # version 2 names none
            group = PurePosixPath(path.lstrip("/"))
            # Version 1 is mounted under its controllers' names, or under "cpu" alone.
            for mount in {controllers, "cpu"} if controllers else {""}:
                top = root / "sys/fs/cgroup" / mount
                yield from (top / each for each in (group, *group.parents))


def _quota_and_period(folder: Path) -> list[bytes]:
    if (folder / "cpu.max").exists():
        return (folder / "cpu.max").read_bytes().split()
    return [(folder / f"cpu.cfs_{name}_us").read_bytes() for name in ("quota", "period")]
