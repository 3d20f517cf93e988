"""From many mismatches to a few findings: one for each fault, with its smallest input."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from .cases import Case, holds
from .clock import Clock
from .diagnosis import NEWER_UNICODE, Fault, diagnose
from .differences.edits import EDITS
from .mismatch import Mismatch
from .witness import Shrinking, Trials, Witness, alike

MOST_EXAMPLES = 5
MANY = 3
"""A fault with so many shrunk inputs is taken to have more than the search has met."""
FREE_TRIALS = 3000
"""Once the check has failed, shrinking may try so many inputs, plus one for each comparison."""
FOR_NEW_SORTS = 4
"""That allowance is so many times larger for a sort of difference that has not been shrunk yet."""
FILLERS = frozenset("as0")
"""The plain characters that shrinking puts in the place of those that do not matter."""
UNREPEATABLE = "texts that it gets right at other times"


@dataclass(eq=False)
class Finding:
    fault: Fault
    source: str
    """The source of inputs that first showed the fault."""
    known: bool = False
    """Whether the baseline has it."""
    witnesses: dict[Hashable, Witness] = field(default_factory=dict)
    """The shrunk inputs that seem to show this fault, by their keys."""
    unshrunk: list[Case] = field(default_factory=list)
    """The first few inputs that showed it."""
    given: Mismatch | None = None
    """The user's own input, if that is all that was tried. It is shown as it is."""
    shrunk: bool = True
    """False if the time ran out first."""
    count: int = 0
    repeatable: bool | None = None
    """Whether a new process gets it wrong too, without the earlier inputs. None if not tried."""
    flag: str | None = None
    """The option that, if it were switched, would make the reference agree."""

    @property
    def simplest_first(self) -> list[Witness]:
        return sorted(self.witnesses.values(), key=lambda witness: witness.order)

    @property
    def witness(self) -> Witness:
        return min(self.witnesses.values(), key=lambda witness: witness.order)

    @property
    def mismatch(self) -> Mismatch:
        """The one that is shown."""
        return self.given or self.witness.mismatch

    @property
    def minimal(self) -> bool:
        return self.shrunk and self.mismatch.case == self.witness.mismatch.case

    @property
    def examples(self) -> list[Case]:
        """Shrunk inputs other than the one that is shown."""
        cases = dict.fromkeys(witness.mismatch.case for witness in self.simplest_first)
        return [case for case in cases if case != self.mismatch.case][:MOST_EXAMPLES]

    @property
    def newer_unicode(self) -> bool:
        return self.fault.topic == NEWER_UNICODE

    @property
    def has_others(self) -> bool:
        """A fault with many shrunk inputs has more, which another seed would find."""
        return len(self.witnesses) >= MANY or self.newer_unicode


class Findings:
    def __init__(self, trials: Trials, *, thorough: bool, as_given: bool) -> None:
        """If `thorough`, shrinking goes on however much has been found."""
        self._trials, self._comparer = trials, trials.comparer
        self._thorough, self._as_given = thorough, as_given
        self._by_fault: dict[tuple[Fault, bool], Finding] = {}
        self._by_witness: dict[Hashable, Finding] = {}
        self._by_look: dict[Hashable, Finding] = {}
        self._sorts: set[Hashable] = set()
        self._known_causes: set[Hashable] = set()
        self.open_faults: set[Fault] = set()
        """Those that the baseline accepts on any input."""
        self.unexamined = 0
        """Differences that were only counted, so that the search could go on."""

    def new(self) -> list[Finding]:
        return [finding for finding in self._by_fault.values() if not finding.known]

    def known(self) -> list[Finding]:
        return [finding for finding in self._by_fault.values() if finding.known]

    def accept(self, witness: Witness, with_others: bool) -> None:
        """Take a shrunk input from the baseline as known."""
        fault = diagnose(witness, self._comparer.judge, self._trials)
        self._file(witness, fault, "baseline", known=True)
        self.open_faults |= {fault} if with_others else set()
        self._known_causes.add(_cause(witness, fault))

    def add(
        self, mismatches: Iterable[Mismatch], source: str, compared: int, counts: bool = True
    ) -> list[Finding]:
        """File one input under each fault that it shows.

        `counts` is false for a part of an input. That adds to the count only of a new finding.
        """
        shown: dict[Finding, Mismatch] = {}
        try:
            for mismatch in mismatches:
                for witness in self._trials.witnesses(mismatch):
                    self._place(witness, source, compared, shown)
        finally:
            for finding, mismatch in shown.items():
                if finding.count and not counts:
                    continue
                finding.count += 1
                if len(finding.unshrunk) < MOST_EXAMPLES and mismatch.case not in finding.unshrunk:
                    finding.unshrunk.append(mismatch.case)
                if self._as_given and source != "baseline":
                    finding.given = mismatch
        return list(shown)

    def repeat_in_new_process(self, clock: Clock) -> None:
        """See which findings need the inputs before them, as a faulty cache's do."""
        self._comparer.clock = clock
        self._comparer.candidate.stop()
        untried = [finding for finding in self.new() if finding.repeatable is None]
        for finding in untried:
            self._repeat(finding)
        if any(finding.repeatable is False for finding in self.new()):
            for finding in untried[1:]:  # the one before may have left the state that it needs
                if finding.repeatable:
                    self._comparer.candidate.stop()
                    self._repeat(finding)

    def _repeat(self, finding: Finding) -> None:
        finding.repeatable = self._happens_again(finding.witness)
        if not finding.repeatable:
            del self._by_fault[finding.fault, False]
            merged = self._file_unrepeatable(finding.witness, finding.source)
            merged.count += finding.count
            merged.unshrunk = [*merged.unshrunk, *finding.unshrunk][:MOST_EXAMPLES]
            merged.given = finding.given

    def _place(
        self, first: Witness, source: str, compared: int, shown: dict[Finding, Mismatch]
    ) -> None:
        """Find a difference's finding. It is shrunk unless it looks like one that was before."""
        sort = first.mismatch.call, first.difference.sort
        finding = self._by_witness.get(first.key) or self._like_earlier(first)
        if not finding and self._can_afford(first, compared, is_new=sort not in self._sorts):
            self._sorts.add(sort)
            shrinking = Shrinking(first, self._trials, hasty=first.mismatch.problem == "hangs")
            try:
                finding = self._examine(shrinking, source)
            except (Exception, KeyboardInterrupt):
                if finding := self._keep_unfinished(shrinking.witness, source):
                    shown[finding] = first.mismatch
                raise
            self._by_look[first.mismatch.call, first.difference.look] = finding
        if finding:
            shown.setdefault(finding, first.mismatch)
        else:
            self.unexamined += 1

    def _like_earlier(self, first: Witness) -> Finding | None:
        mismatch = first.mismatch
        earlier = self._by_look.get((mismatch.call, first.difference.look))
        if mismatch.problem == "differs" or not earlier or earlier.repeatable is False:
            return earlier
        # A failure has no place in the input, so its look says too little.
        causes = (witness.mismatch.case for witness in earlier.witnesses.values())
        return earlier if any(holds(mismatch.case, cause) for cause in causes) else None

    def _can_afford(self, first: Witness, compared: int, is_new: bool) -> bool:
        """Whether to shrink this difference. Until the check has failed, each might fail it."""
        if self._thorough or all(finding.newer_unicode for finding in self.new()):
            return True
        if first.mismatch.loses_the_process and not is_new:  # each trial costs a new start
            return len(self._comparer.fatal) < MOST_EXAMPLES
        return self._trials.count < (FREE_TRIALS + compared) * (FOR_NEW_SORTS if is_new else 1)

    def _examine(self, shrinking: Shrinking, source: str) -> Finding:
        first = shrinking.witness
        if not self._happens_again(first):
            return self._file_unrepeatable(first, source)
        same = first
        for witness in shrinking.steps():
            same = witness if witness.difference.exact == first.difference.exact else same
            if (finding := self._by_witness.get(witness.key)) and finding.known:
                return self._by_character(same, finding, source)
        witness = shrinking.witness
        if first.mismatch.problem == "hangs" and not self._happens_again(witness):
            *_, witness = Shrinking(first, self._trials, hasty=False).steps()  # it was only slow
        if not (finding := self._by_witness.get(witness.key)):
            fault = diagnose(witness, self._comparer.judge, self._trials)
            finding = self._file(witness, fault, source, known=self._is_known(witness, fault))
        if first.mismatch.loses_the_process:
            finding.repeatable = True  # each trial that failed was followed by a new process
        return self._by_character(same, finding, source)

    def _by_character(self, witness: Witness, finding: Finding, source: str) -> Finding:
        """File a witness by itself if it is about another character than the finding's are.

        If a candidate drops both `-` and `.`, a text with `-` shrinks to `.`. A baseline that
        accepts the dropped `.` must not hide the dropped `-`.
        """
        fault, characters = finding.fault, set(witness.difference.subject)
        if not (self._thorough or finding.known) or fault in self.open_faults:
            return finding
        is_another = (
            witness.difference.way in EDITS
            and len(characters) == 1
            and all(characters.isdisjoint(w.difference.subject) for w in finding.witnesses.values())
            and diagnose(witness, self._comparer.judge, self._trials) == fault
        )
        return self._file(witness, fault, source, known=False) if is_another else finding

    def _is_known(self, witness: Witness, fault: Fault) -> bool:
        return fault in self.open_faults or _cause(witness, fault) in self._known_causes

    def _happens_again(self, witness: Witness) -> bool:
        again = self._trials.afresh(witness.mismatch.case, witness.mismatch.call)
        return any(alike(each, witness) for each in again)

    def _keep_unfinished(self, witness: Witness, source: str) -> Finding | None:
        """A half-shrunk input that is like a finding's is probably that fault once more."""
        others = (each for f in self._by_fault.values() for each in f.witnesses.values())
        if any(e.mismatch.call == witness.mismatch.call and alike(e, witness) for e in others):
            self.unexamined += 1
            return None
        fault = diagnose(witness, self._comparer.judge)
        finding = self._file(witness, fault, source, known=self._is_known(witness, fault))
        finding.shrunk = len(finding.witnesses) > 1
        return finding

    def _file_unrepeatable(self, witness: Witness, source: str) -> Finding:
        """Gather all such witnesses in one finding: a faulty cache can spoil a text in any way."""
        fault = Fault(witness.mismatch.call, witness.mismatch.problem, UNREPEATABLE)
        finding = self._by_fault.setdefault((fault, False), Finding(fault, source, shrunk=False))
        finding.witnesses[witness.key] = witness
        finding.repeatable = False
        return finding

    def _file(self, witness: Witness, fault: Fault, source: str, known: bool) -> Finding:
        finding = self._by_fault.setdefault((fault, known), Finding(fault, source, known))
        finding.witnesses[witness.key] = witness
        self._by_witness[witness.key] = finding
        if witness.mismatch.loses_the_process and witness.mismatch.case:
            self._comparer.fatal.add(witness.mismatch.case)
        return finding


def _cause(witness: Witness, fault: Fault) -> Hashable:
    """Two shrunk texts have one cause if they differ only in the plain letters that fill them.

    That does not hold for merging, where each letter counts.
    """
    case = witness.mismatch.case
    telling = frozenset(case) - FILLERS if isinstance(case, str) and fault.stage != "merge" else ()
    return (fault, telling) if telling else witness.key
