"""A candidate's process on Windows. posix_process.py has the same class.

Windows cannot fork, so a function is pickled for a new interpreter. It cannot wait on a pipe with a
time limit, so a thread serves each pipe.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

from .protocol import CandidateError, Program, Serve

assert sys.platform == "win32"  # which also tells mypy to stop here on other systems

from .windows_job import SUSPENDED, Job  # noqa: E402

# The path comes first, since this package and the candidate's modules are found by it. It is read
# with no buffer, which would swallow what follows.
HOST = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer.raw); "
    f"from {__name__} import host; host()"
)
FIRST_CRASH_STATUS = 0xC0000000


class Process:
    def __init__(self, program: Program, log: IO[bytes]) -> None:
        self._unsent: SimpleQueue[bytes | None] = SimpleQueue()
        self._unread: SimpleQueue[bytes] = SimpleQueue()
        if callable(program):
            self.send(pickle.dumps(sys.path) + _pickled(program))
            program = [sys.executable, "-P", "-c", HOST]
        # In a group of its own, it does not get the Ctrl-C that is meant for the search.
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | SUSPENDED
        self._process = subprocess.Popen(
            program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, creationflags=flags
        )
        try:
            self._job = Job(self._process.pid)
        except BaseException:
            with self._process:
                self._process.kill()
            raise
        Thread(target=self._keep_writing, args=[self._process.stdin], daemon=True).start()
        Thread(target=self._keep_reading, args=[self._process.stdout], daemon=True).start()

    def send(self, data: bytes) -> None:
        """Queue bytes for its input."""
        self._unsent.put(data)

    def read(self, seconds: float) -> bytes | None:
        """Return some of its output: None if there is none yet, and no bytes if it has ended."""
        try:
            return self._unread.get(timeout=seconds)
        except Empty:
            return None

    def end(self) -> str:
        """End it and all that it started, and say how it ended."""
        self._job.end()
        self._unsent.put(None)
        status = self._process.wait()
        return (
            f"exit status {status:#x}" if status >= FIRST_CRASH_STATUS else f"exit status {status}"
        )

    def _keep_writing(self, requests: IO[bytes]) -> None:
        with suppress(OSError), requests:  # if it has gone, its earlier replies still count
            for data in iter(self._unsent.get, None):
                requests.write(data)
                requests.flush()

    def _keep_reading(self, replies: IO[bytes]) -> None:
        with suppress(OSError), replies:
            while data := os.read(replies.fileno(), 1 << 16):
                self._unread.put(data)
        self._unread.put(b"")


def _pickled(serve: Serve) -> bytes:
    import cloudpickle  # type: ignore[import-untyped]

    try:
        return bytes(cloudpickle.dumps(serve))
    except Exception as error:  # an object's own way of being pickled may raise anything
        raise CandidateError(
            f"on Windows the candidate is pickled for a new process, which failed ({error}); "
            "name it as py:MODULE:NAME"
        ) from None


def host() -> None:
    """Run in the new interpreter. What the candidate prints or reads must miss the pipes."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = os.fdopen(2, "w", 1, "utf-8", "backslashreplace")
    pickle.load(requests)(requests, replies)
