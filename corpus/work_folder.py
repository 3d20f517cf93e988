"""The folder in which a run works. Only one run at a time can hold it."""

import errno
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

LOCK = "tokenmirror.lock"
"""Also the sign that the folder is ours."""
NO_LOCKS_HERE = (errno.ENOLCK, errno.EOPNOTSUPP)
SHARING_VIOLATION = 32
IS_WINDOWS = sys.platform == "win32"


@contextmanager
def holding(folder: Path, prefix: Path) -> Iterator[None]:
    """Hold the folder, and remove it in the end if only the lock is left in it.

    The lock's file is the last thing that a run touches, and is deleted while it is still locked.
    If a rival run had opened it by then, it locks a deleted file, and filelock counts that as a
    failure. Windows cannot delete an open file, so there it is deleted after it is unlocked.
    """
    with _refusing_if_in_use(prefix):
        _check_is_ours(folder)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
    except FileExistsError as error:
        error.strerror = "is a file, where the prefix needs a folder"
        raise
    try:
        with _locked(folder, prefix):
            try:
                yield
            finally:
                _remove_a_lone_lock(folder)
    finally:
        if IS_WINDOWS:
            _remove_a_lone_lock(folder)
        with suppress(OSError):  # it is not empty, or is a rival's by now
            folder.rmdir()


def is_in_use(error: OSError) -> bool:
    """Whether Windows refused because another process has the file open."""
    return getattr(error, "winerror", None) == SHARING_VIOLATION


@contextmanager
def _refusing_if_in_use(prefix: Path) -> Iterator[None]:
    """Windows does not let us into a folder while a rival is trying to remove it."""
    try:
        yield
    except PermissionError as error:
        if not is_in_use(error):
            raise
        raise _refusal(prefix) from None


def _refusal(prefix: Path) -> ValueError:
    return ValueError(f"another run is writing {prefix}")


def _remove_a_lone_lock(folder: Path) -> None:
    with suppress(OSError):
        if _names_in(folder) == {LOCK}:
            (folder / LOCK).unlink()


@contextmanager
def _locked(folder: Path, prefix: Path) -> Iterator[None]:
    # On Windows, filelock would remove the file even from a folder that still holds shards.
    lock = FileLock(folder / LOCK, timeout=0, preserve_lock_file=IS_WINDOWS)
    try:
        with _refusing_if_in_use(prefix):
            folder.mkdir(exist_ok=True)
            lock.acquire()
    except (
        Timeout,
        FileNotFoundError,
        FileExistsError,
    ):  # the last two: a rival removed the folder
        raise _refusal(prefix) from None
    except OSError as error:
        if error.errno not in NO_LOCKS_HERE:
            raise
        (folder / LOCK).touch()
        message = f"this file system has no locks, so see that no other run writes {prefix}"
        warnings.warn(message, stacklevel=1)
    try:
        yield
    finally:
        lock.release()


def _check_is_ours(folder: Path) -> None:
    try:
        names = _names_in(folder)
        is_ours = not names or LOCK in names
    except FileNotFoundError:
        is_ours = not folder.is_symlink()
    except NotADirectoryError:
        is_ours = not folder.parent.is_dir()  # then making the parent gives the right error
    if not is_ours:
        raise ValueError(f"{folder} is in the way, and tokenmirror did not make it")


def _names_in(folder: Path) -> set[str]:
    """Without those that start with a dot: NFS and filelock make such files for a moment."""
    return {path.name for path in folder.iterdir() if not path.name.startswith(".")}
