"""From many mismatches to a few findings: one for each fault, with its smallest input."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import count, groupby

from .candidates.protocol import Failure
from .classes import class_of
from .clock import Clock
from .compare import Comparer, Mismatch
from .diagnose import NEWER_UNICODE, Fault, diagnose, gist
from .shrink import complexity, shrink
from .unicode_version import recent_characters

MOST_EXAMPLES = 5
FREE_TRIALS = 3000
SHORT_HANG = 200


@dataclass
class Finding:
    fault: Fault
    mismatch: Mismatch
    source: str
    """The source of inputs that first showed the fault."""
    minimal: bool
    """False if the time ran out while it was being shrunk."""
    count: int = 1
    examples: list[str] = field(default_factory=list)
    """Other shrunk texts that seem to show the same fault."""
    repeatable: bool | None = None
    """Whether a new process gets it wrong too, without the earlier inputs. None if not tried."""

    @property
    def newer_unicode(self) -> bool:
        return self.fault.topic == NEWER_UNICODE


class Findings:
    def __init__(self, comparer: Comparer) -> None:
        self._comparer = comparer
        self._by_fault: dict[Fault, Finding] = {}
        self._by_look: dict[Hashable, Finding] = {}
        self._trials = 0
        self.unexamined = 0
        """Mismatches that were only counted, so that the search could go on."""

    def all(self) -> list[Finding]:
        return list(self._by_fault.values())

    def add(self, mismatch: Mismatch, source: str, compared: int) -> None:
        """Count a mismatch, and shrink it unless it looks like one that was shrunk before."""
        finding = Finding(Fault(mismatch.call, mismatch.problem, ""), mismatch, source, False)
        try:
            mismatch = self._without_recent_characters(mismatch)
            if known := self._by_look.get(look := self._look_of(mismatch)):
                known.count += 1
                return
            if self._trials > FREE_TRIALS + compared and self._has_real_fault():
                self.unexamined += 1
                return
            self._examine(finding, mismatch, hasty=mismatch.problem == "hangs")
        except (Exception, KeyboardInterrupt):
            self._keep_unfinished(finding)
            raise
        self._by_look[look] = self._file(finding)

    def repeat_in_new_process(self, clock: Clock) -> None:
        """See which findings need the inputs before them, as a faulty cache's do."""
        self._comparer.clock = clock
        self._comparer.candidate.stop()
        for finding in self.all():
            if finding.repeatable is None:
                again = self._comparer.one(finding.mismatch.text, finding.mismatch.call)
                finding.repeatable = again is not None
                if not finding.repeatable:
                    del self._by_fault[finding.fault]
                    self._file(_unrepeatable(finding))

    def _examine(self, finding: Finding, first: Mismatch, hasty: bool) -> None:
        """If `hasty`, a short text that is slow at all is taken to hang, until the last trial."""

        def fails(text: str, hasty: bool = hasty) -> bool:
            self._trials += 1
            patience = self._comparer.patience / (4 if hasty and len(text) < SHORT_HANG else 1)
            again = self._comparer.one(text, first.call, patience)
            if again is None or again.problem != first.problem:
                return False
            finding.mismatch = again
            return True

        if not fails(first.text):
            _unrepeatable(finding)
            return
        for _ in shrink(first.text, fails):
            pass
        if hasty and not fails(finding.mismatch.text, hasty=False):
            finding.mismatch = first
            self._examine(finding, first, hasty=False)
            return
        finding.fault = diagnose(finding.mismatch, self._comparer.judge, self._comparer)
        finding.minimal = True
        if first.loses_the_process:
            finding.repeatable = True  # each trial that failed was followed by a new process
            self._comparer.fatal_texts |= {finding.mismatch.text} - {""}

    def _keep_unfinished(self, finding: Finding) -> None:
        """A half-shrunk text beside real findings would be one of their faults once more."""
        mismatch = finding.mismatch
        newer = any(known.newer_unicode for known in self.all())
        explained = self._has_real_fault() or (newer and recent_characters(mismatch.text))
        if explained and not mismatch.loses_the_process:
            self.unexamined += 1
        else:
            finding.fault = diagnose(mismatch, self._comparer.judge)
            self._file(finding)

    def _file(self, new: Finding) -> Finding:
        old = self._by_fault.setdefault(new.fault, new)
        if old is not new:
            old.count += new.count
            texts = {old.mismatch.text, *old.examples, *[new.mismatch.text] * new.minimal}
            best, *others = sorted(texts, key=complexity)
            old.examples = others[:MOST_EXAMPLES]
            if best != old.mismatch.text:
                old.mismatch, old.minimal = new.mismatch, new.minimal
        return old

    def _has_real_fault(self) -> bool:
        return any(not finding.newer_unicode for finding in self._by_fault.values())

    def _without_recent_characters(self, mismatch: Mismatch) -> Mismatch:
        """Keep a difference of Unicode versions from hiding a real fault in the same text."""
        if mismatch.problem == "differs" and (recent := recent_characters(mismatch.text)):
            older = mismatch.text.translate(dict.fromkeys(map(ord, recent)))
            return self._comparer.one(older, mismatch.call) or mismatch
        return mismatch

    def _look_of(self, mismatch: Mismatch) -> Hashable:
        """Sum up, in classes of characters, the place where the two results first part."""
        expected, actual = mismatch.expected, mismatch.actual
        if isinstance(actual, Failure):
            # Each fatal text that is known spares the search restarts, so a few more are sought.
            known = min(len(self._comparer.fatal_texts), MOST_EXAMPLES)
            return mismatch.call, actual.problem, gist(actual), known
        at = next(i for i in count() if expected[i : i + 1] != actual[i : i + 1])
        sides = [side[at : at + 2] for side in (expected, actual)]
        shapes = [tuple(map(self._shape, side)) for side in sides]
        return mismatch.call, bool(recent_characters(mismatch.text)), *shapes

    def _shape(self, token: int | str) -> Hashable:
        anatomy = self._comparer.judge.anatomy
        if isinstance(token, int):
            if anatomy.piece(token) is None or token in self._comparer.judge.tokenizer.special_ids:
                return anatomy.piece(token)
            token = anatomy.surface(token).decode(errors="replace")
        return tuple(name for name, _ in groupby(map(class_of, token)))


def _unrepeatable(finding: Finding) -> Finding:
    """Stale state spoils texts in every way, so the look of the ids says nothing of the fault."""
    mismatch = finding.mismatch
    finding.fault = Fault(
        mismatch.call, mismatch.problem, "texts that it gets right at other times"
    )
    finding.repeatable = False
    return finding
