"""Choosing what a baseline says of each finding."""

from collections import defaultdict
from collections.abc import Iterator

from ..candidates.protocol import Failure
from ..diagnosis import Fault
from ..differences.failures import gist
from ..findings import MANY, Finding
from ..reports.text import full_title
from ..result import Result
from ..witness import Witness
from .file import Entry, Record, baseline_text


def baseline_of(result: Result) -> str:
    by_fault: dict[Fault, list[Finding]] = defaultdict(list)
    for finding in *result.known, *result.accepted:
        by_fault[finding.fault].append(finding)
    entries = sorted(_entries(by_fault, result), key=lambda entry: entry.title)
    return baseline_text(entries, result.judge)


def _entries(by_fault: dict[Fault, list[Finding]], result: Result) -> Iterator[Entry]:
    listed = {record[:2] for entry in result.baseline for record in entry.records}
    for fault, findings in by_fault.items():
        found = (witness for finding in findings for witness in finding.witnesses.values())
        records = list(map(_record, sorted(found, key=lambda witness: witness.order)))
        if all(finding.known for finding in findings):  # it stays, whatever this search met
            kept = [record for record in records if record[:2] in listed]
            yield Entry(full_title(fault), fault in result.open_faults, kept)
        else:
            with_others = any(finding.has_others for finding in findings)
            yield Entry(full_title(fault), with_others, records[: MANY if with_others else None])


def _record(witness: Witness) -> Record:
    mismatch, actual = witness.mismatch, witness.isolated
    if isinstance(actual, Failure):  # the rest of its message may hold a time or an address
        actual = Failure(actual.problem, gist(actual, mismatch.case))
    return Record(mismatch.call, mismatch.case, mismatch.expected, actual)
