"""What a check found."""

from collections import Counter
from dataclasses import dataclass

from .baseline.file import Entry
from .baseline.replay import Gone
from .cases import Call
from .diagnosis import Fault
from .findings import Finding
from .judge import Judge
from .settings import Settings

WHY_SKIPPED = {
    "refused": "that the reference refuses",
    "surrogates": "with surrogates that cannot be sent to the candidate",
    "avoided": "that hold an input known to kill or hang the candidate",
    "too_long": "too long for the time that was left",
}


@dataclass(frozen=True, kw_only=True)
class Result:
    settings: Settings
    judge: Judge
    candidate_name: str | None
    """What the candidate calls itself."""
    calls: list[Call]
    """Those that it offers."""
    findings: list[Finding]
    """Those that fail the check."""
    known: list[Finding]
    """Those that the baseline has."""
    accepted: list[Finding]
    """Those that go into a new baseline, and so fail nothing."""
    baseline: list[Entry]
    open_faults: set[Fault]
    """Those that the baseline accepts on any input."""
    gone: list[Gone]
    ignored: int
    """Mismatches that come from a newer Unicode version, if they were to be left out."""
    unexamined: int
    compared: Counter[str]
    """Inputs, by their source."""
    skipped: Counter[str]
    """Inputs, by a key of `WHY_SKIPPED`."""
    unfinished: list[str]
    """The sources that the user asked for and that the search did not get to the end of."""
    seconds: float
    stopped_by: BaseException | None

    @property
    def decodes(self) -> bool:
        return "decode" in self.calls

    @property
    def candidate(self) -> str:
        against = self.settings.against
        if isinstance(against, str):
            return against
        return str(getattr(against, "__qualname__", type(against).__qualname__))

    @property
    def error(self) -> str | None:
        """Why the check is no ground for saying that the candidate conforms."""
        if isinstance(self.stopped_by, KeyboardInterrupt):
            return "the check was interrupted"
        if self.stopped_by:
            return str(self.stopped_by)
        if not self.compared:
            why = "; ".join(f"skipped {n:,} {WHY_SKIPPED[key]}" for key, n in self.skipped.items())
            return f"no input was compared: {why or 'the time ran out first'}"
        return None

    @property
    def conforms(self) -> bool:
        return not self.findings and not self.error
