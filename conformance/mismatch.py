"""One input on which the candidate and the reference disagree."""

from dataclasses import dataclass

from .candidates.protocol import Failure, Value
from .cases import Call, Case


@dataclass(frozen=True)
class Mismatch:
    case: Case
    call: Call
    expected: Value
    actual: Value | Failure

    @property
    def text(self) -> str:
        """The case or, if that is ids, what they stand for."""
        return self.case if isinstance(self.case, str) else str(self.expected)

    @property
    def problem(self) -> str:
        return self.actual.problem if isinstance(self.actual, Failure) else "differs"

    @property
    def loses_the_process(self) -> bool:
        return self.problem not in ("differs", "raises")
