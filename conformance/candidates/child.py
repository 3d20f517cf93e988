"""A child process that is spoken to in lines, and that may die or fall silent at any moment."""

import os
import sys
import tempfile
import time
from collections import deque

from ..clock import Clock
from .protocol import CandidateError, Failure, Program

if sys.platform == "win32":
    from .windows_process import Process
else:
    from .posix_process import Process

LONGEST_LINE = 1 << 26


class Child:
    def __init__(self, program: Program) -> None:
        # A file, because a pipe that nobody reads would stall a talkative child.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  # closed by `stop`
        self._partial = bytearray()
        self._lines: deque[bytes] = deque()
        try:
            self._process = Process(program, self._log)
        except BaseException as error:
            self._log.close()
            if isinstance(error, OSError) and not callable(program):
                raise CandidateError(f"cannot run {program[0]!r}: {error.strerror}") from None
            raise

    def send(self, lines: bytes) -> None:
        """Queue lines. They go out as fast as the child takes them."""
        self._process.send(lines)

    def receive(self, patience: float, clock: Clock) -> bytes | Failure:
        """Return the next line that is not blank."""
        waiting = Clock(patience)
        while not self._lines:
            clock.need()
            data = self._process.read(max(0, min(waiting.left(), clock.left(), 1)))
            if data is not None and (failure := self._take(data)):
                return failure
            if not self._lines and waiting.left() <= 0:
                return Failure("hangs", f"no reply in {patience:.3g} s")
        return self._lines.popleft()

    def _take(self, data: bytes) -> Failure | None:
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
        ending = self._process.end()
        with self._log:
            self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 4000))
            said = _most_telling_line(self._log.read().decode(errors="replace"))
        return f"{ending}: {said}" if said else ending


def _most_telling_line(log: str) -> str:
    """Runtimes follow the cause with a stack, a hint or their version, so the last will not do."""
    lines = [line.strip() for line in log.splitlines() if line.strip()]
    causes = [line for line in lines if any(s in line for s in ("Error:", "Exception:", "panic"))]
    return (causes or lines or [""])[-1][:300]
