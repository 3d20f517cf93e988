"""A candidate's process on Linux and macOS. windows_process.py has the same class."""

import gc
import os
import select
import signal
import subprocess
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, NoReturn

from .protocol import Program, Serve

assert sys.platform != "win32"  # which also tells mypy to stop here on other systems


class Process:
    def __init__(self, program: Program, log: IO[bytes]) -> None:
        its_input, self._requests = os.pipe()
        self._replies, its_output = os.pipe()
        self._log, self._unsent = log.fileno(), bytearray()
        try:
            if callable(program):
                self._fork(program, its_input, its_output)
            else:
                self._execute(program, its_input, its_output)
        except BaseException:
            self._close()
            raise
        finally:
            os.close(its_input)
            os.close(its_output)
        os.set_blocking(self._requests, False)

    def _execute(self, command: Sequence[str], its_input: int, its_output: int) -> None:
        process = subprocess.Popen(
            command, stdin=its_input, stdout=its_output, stderr=self._log, process_group=0
        )
        self._pid = process.pid
        self._wait: Callable[[], int] = process.wait

    def _fork(self, serve: Serve, its_input: int, its_output: int) -> None:
        # A fork can run a closure or a live object, which no fresh interpreter could be given.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            pid = os.fork()
        if pid == 0:
            self._live_in_fork(serve, its_input, its_output)
        with suppress(OSError):
            os.setpgid(pid, pid)
        self._pid = pid
        self._wait = lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _live_in_fork(self, serve: Serve, its_input: int, its_output: int) -> NoReturn:
        import faulthandler

        try:
            # Collecting the parent's objects would copy its memory, and run its finalizers twice.
            gc.freeze()
            faulthandler.disable()  # pytest's would print a planned crash on the user's terminal
            os.close(self._requests)
            os.close(self._replies)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            for stream in 1, 2:
                os.dup2(self._log, stream)
            sys.stdout = sys.stderr = os.fdopen(2, "w", 1, errors="backslashreplace")
            serve(os.fdopen(its_input, "rb"), os.fdopen(its_output, "wb"))
            os._exit(0)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def send(self, data: bytes) -> None:
        """Queue bytes for its input. They go out during `read`."""
        self._unsent += data

    def read(self, seconds: float) -> bytes | None:
        """Return some of its output: None if there is none yet, and no bytes if it has ended."""
        poll = select.poll()
        poll.register(self._replies, select.POLLIN)
        if self._unsent:
            poll.register(self._requests, select.POLLOUT)
        ready = [descriptor for descriptor, _ in poll.poll(1000 * seconds)]
        if self._requests in ready:
            self._write()
        return os.read(self._replies, 1 << 16) if self._replies in ready else None

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self._requests, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()  # its earlier replies are still to be read

    def end(self) -> str:
        """End it and all that it started, and say how it ended."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._pid, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGKILL)  # in case it has left its group
        status = self._wait()
        self._close()
        if status < 0:
            return f"signal {-status} ({signal.strsignal(-status)})"
        return f"exit status {status}"

    def _close(self) -> None:
        os.close(self._requests)
        os.close(self._replies)
