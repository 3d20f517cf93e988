"""Putting a baseline's inputs to the candidate again, before the search begins."""

from collections.abc import Sequence
from typing import NamedTuple

from ..findings import Findings
from ..mismatch import Mismatch
from ..witness import Trials, Witness
from .file import Entry, Record


class Gone(NamedTuple):
    """A known difference that the candidate no longer has."""

    title: str
    record: Record


def replay(entries: Sequence[Entry], trials: Trials, findings: Findings) -> list[Gone]:
    """Tell `findings` what is known, and return what has gone."""
    listed = [
        (entry, record, _now(record, trials)) for entry in entries for record in entry.records
    ]
    unconfirmed = []
    for entry, record, now in listed:
        recorded = {witness.key for witness in _then(record, trials)}
        still = [witness for witness in now if witness.key in recorded]
        for witness in still:
            findings.accept(witness, entry.with_others)
        unconfirmed += [] if still else [Gone(entry.title, record)]
    changed = []
    for _, record, now in listed:
        shown = findings.add([witness.mismatch for witness in now[:1]], "baseline", 0)
        changed += [record] * any(not finding.known for finding in shown)
    # An input that goes wrong in a new way is a finding, and no repair.
    return [gone for gone in unconfirmed if gone.record not in changed]


def _now(record: Record, trials: Trials) -> list[Witness]:
    offered = trials.comparer.candidate.offers(record.call)
    return trials.on(record.case, record.call) if offered else []


def _then(record: Record, trials: Trials) -> list[Witness]:
    expected = trials.comparer.expected(record.case, record.call)
    if expected is None or expected == record.actual:
        return []
    return trials.witnesses(Mismatch(record.case, record.call, expected, record.actual))
