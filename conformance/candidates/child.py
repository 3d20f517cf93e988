"""A child process that is spoken to in lines, and that may die or fall silent at any moment."""

import gc
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import BinaryIO, NoReturn

from ..clock import Clock
from .protocol import CandidateError, Failure

Serve = Callable[[BinaryIO, BinaryIO], None]
Program = Sequence[str] | Serve
"""A command line, or a function to run in a fork, which gets the requests and the replies."""

LONGEST_LINE = 1 << 26


class Child:
    def __init__(self, program: Program) -> None:
        its_input, self._requests = os.pipe()
        self._replies, its_output = os.pipe()
        # A file, because a pipe that nobody reads would stall a talkative child.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  # closed by `stop`
        self._unsent, self._partial = bytearray(), bytearray()
        self._lines: deque[bytes] = deque()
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
        try:
            process = subprocess.Popen(
                command, stdin=its_input, stdout=its_output, stderr=self._log, process_group=0
            )
        except OSError as error:
            raise CandidateError(f"cannot run {command[0]!r}: {error.strerror}") from None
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
                os.dup2(self._log.fileno(), stream)
            sys.stdout = sys.stderr = os.fdopen(2, "w", 1, errors="backslashreplace")
            serve(os.fdopen(its_input, "rb"), os.fdopen(its_output, "wb"))
            os._exit(0)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def send(self, lines: bytes) -> None:
        """Queue lines. They go out during `receive`, as fast as the child takes them."""
        self._unsent += lines

    def receive(self, patience: float, clock: Clock) -> bytes | Failure:
        """Return the next line that is not blank."""
        waiting = Clock(patience)
        while not self._lines:
            clock.need()
            ready = self._poll(max(0, min(waiting.left(), clock.left(), 1)))
            if self._requests in ready:
                self._write()
            if self._replies in ready and (failure := self._read()):
                return failure
            if not self._lines and waiting.left() <= 0:
                return Failure("hangs", f"no reply in {patience:.3g} s")
        return self._lines.popleft()

    def _poll(self, seconds: float) -> list[int]:
        poll = select.poll()
        poll.register(self._replies, select.POLLIN)
        if self._unsent:
            poll.register(self._requests, select.POLLOUT)
        return [descriptor for descriptor, _ in poll.poll(1000 * seconds)]

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self._requests, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()  # its earlier replies are still to be read

    def _read(self) -> Failure | None:
        data = os.read(self._replies, 1 << 16)
        if not data:
            time.sleep(0.02)  # its output closes a moment before its exit status is settled
            return Failure("dies", self.stop())
        self._partial += data
        if b"\n" in data:
            *lines, self._partial = self._partial.split(b"\n")
            self._lines.extend(bytes(line) for line in lines if line.strip())
        if len(self._partial) > LONGEST_LINE:
            return Failure("garbles", f"it wrote {LONGEST_LINE >> 20} MB with no line end")
        return None

    def stop(self) -> str:
        """End the child and all that it started. Return how it ended, with its last words."""
        if self._log.closed:
            return "stopped"
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._pid, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGKILL)  # in case it has left its group
        status = self._wait()
        ending = f"exit status {status}" if status >= 0 else f"signal {-status}"
        if status < 0:
            ending += f" ({signal.strsignal(-status)})"
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 4000))
        said = _most_telling_line(self._log.read().decode(errors="replace"))
        self._close()
        return f"{ending}: {said}" if said else ending

    def _close(self) -> None:
        os.close(self._requests)
        os.close(self._replies)
        self._log.close()


def _most_telling_line(log: str) -> str:
    """Runtimes follow the cause with a stack, a hint or their version, so the last will not do."""
    lines = [line.strip() for line in log.splitlines() if line.strip()]
    causes = [line for line in lines if any(s in line for s in ("Error:", "Exception:", "panic"))]
    return (causes or lines or [""])[-1][:300]
