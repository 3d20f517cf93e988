"""The tokenizer under test, kept in a child process so that nothing it does can end the run."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..cases import Call
from ..clock import Clock
from ..judge import SPAN_UNITS
from .child import Child
from .protocol import (
    Answer,
    CandidateError,
    Failure,
    Message,
    Program,
    Request,
    answer_to,
    line_of,
    read_reply,
)

WARM_UP_PATIENCE = 5.0
PATIENCE_PER_CHARACTER = 20e-6
SILENT_START = "; it must flush after each line, and a longer timeout lets it start slowly"


class Candidate:
    """It is started again whenever it has died, hung or lost its place in the conversation."""

    def __init__(self, program: Program, greeting: Message, start_patience: float) -> None:
        self._program, self._greeting, self._start_patience = program, greeting, start_patience
        self.silence: Clock | None = None
        """Runs while a reply is awaited."""
        self._child: Child | None = None
        self._warms_up = True
        starting = Clock()
        about = self._start(starting)
        self.start_seconds = starting.elapsed()
        self.name = str(about["name"]) if about.get("name") else None
        self.decodes = about.get("decode") is True
        self.takes_surrogates = about.get("surrogates") is True
        self.span_unit: str | None = _span_unit(about)
        """What its spans count, if it offers any."""

    def offers(self, call: Call) -> bool:
        return {"encode": True, "decode": self.decodes, "spans": bool(self.span_unit)}[call]

    def ask(self, requests: Sequence[Request], patience: float, clock: Clock) -> Iterator[Answer]:
        """Yield the answer to each. Ends early if the child is lost."""
        if self._child is None:
            self._start(clock)
        child = self._child
        assert child is not None
        child.send(b"".join(line_of(request.message()) for request in requests))
        unanswered = len(requests)
        try:
            for op, given in requests:
                self.silence = Clock()
                reply = _reply(child, patience + len(given) * PATIENCE_PER_CHARACTER, clock)
                self.silence = None
                answer = reply if isinstance(reply, Failure) else answer_to(op, reply)
                if isinstance(answer, Failure) and answer.problem != "raises":
                    self.stop()
                    yield answer
                    return
                unanswered -= 1
                yield answer
        finally:
            if unanswered and self._child is child:
                self.stop()  # its late replies would be taken for answers to the next requests

    def stop(self) -> None:
        if self._child is not None:
            self._child.stop()
            self._child = None

    def _start(self, clock: Clock) -> Message:
        child = self._child = Child(self._program)
        try:
            child.send(line_of(self._greeting))
            about = _reply(child, self._start_patience, clock)
            if isinstance(about, Failure):
                hint = SILENT_START if about.problem == "hangs" else ""
                raise CandidateError(f"the candidate did not start: {about.message}{hint}")
            if about.get("protocol") != self._greeting["protocol"]:
                raise CandidateError(
                    f'the candidate must answer "start" with "protocol": '
                    f"{self._greeting['protocol']}, but answered {about!r:.80}"
                )
            if _span_unit(about) not in (None, *SPAN_UNITS):
                raise CandidateError(
                    f'"spans" in the reply to "start" must be true, false or one of '
                    f"{', '.join(SPAN_UNITS)}, but is {about['spans']!r:.40}"
                )
            if self._warms_up and not self._warm_up(child, clock):
                self._warms_up = False
                self.stop()
                return self._start(clock)
        except BaseException:
            self.stop()
            raise
        return about

    def _warm_up(self, child: Child, clock: Clock) -> bool:
        """Let it load what it loads on first use, which must not pass for a hang."""
        child.send(line_of(Request("encode", "a").message()))
        reply = _reply(child, WARM_UP_PATIENCE, clock)
        return not isinstance(reply, Failure) or reply.problem == "raises"


def _span_unit(about: Message) -> Any:
    return SPAN_UNITS[0] if about.get("spans") is True else about.get("spans") or None


def _reply(child: Child, patience: float, clock: Clock) -> Message | Failure:
    line = child.receive(patience, clock)
    return line if isinstance(line, Failure) else read_reply(line)
