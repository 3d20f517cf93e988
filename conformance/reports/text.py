"""The report for people. It is plain text with no control characters, safe for any terminal."""

import math
from collections.abc import Sequence
from typing import Any

from ..candidates.protocol import Failure
from ..cases import Case
from ..diagnosis import Fault
from ..differences.difference import common_ends
from ..findings import Finding
from ..result import WHY_SKIPPED, Result
from .alignment import aligned
from .reproduce import reproduce
from .spelling import character_names, quoted, visible

UNFINISHED = {"corpus": "the corpus", "exhaustive": "the sweep of every code point"}


def text_report(result: Result) -> str:
    entries = [
        f"{number}. {title(finding.fault)}\n{details(finding, result)}\n"
        for number, finding in enumerate([*result.findings, *result.accepted], start=1)
    ]
    return "\n".join([*entries, *summary(result)])


def title(fault: Fault) -> str:
    stage, problem, topic, _ = fault
    if problem == "differs":
        return f"{stage}: differs on {topic}"
    verb = "garbles its reply" if problem == "garbles" else problem
    return visible(f"{stage}: the candidate {verb}" + (f" ({topic})" if topic else ""))


def full_title(fault: Fault) -> str:
    """No two faults have the same one."""
    return title(fault) + (f"; it {fault.how}" if fault.how else "")


def details(finding: Finding, result: Result) -> str:
    rows = [*_given(finding, result), *_results(finding, result)]
    if finding.fault.how:
        rows.append(("how", f"it {finding.fault.how}"))
    examples = ", ".join(spelled(case, 40) for case in finding.examples)
    also = f"; {'shrunk' if finding.given else 'also'} {examples}" if examples else ""
    rows.append(("seen", _counted(finding.count, "time") + also))
    rows += [("note", note) for note in notes(finding, result)]
    rows.append(("reproduce", reproduce(finding, result)))
    return "\n".join(f"   {label:<11}{value}" for label, value in rows)


def spelled(case: Case, longest: int = 200) -> str:
    return quoted(case, longest) if isinstance(case, str) else f"[{_some(case, ', ')}]"


def _given(finding: Finding, result: Result) -> list[tuple[str, str]]:
    case, rows = finding.mismatch.case, []
    if isinstance(case, str):
        rows.append(("text", quoted(case)))
        rows += [("", names)] if (names := character_names(case)) else []
    if finding.mismatch.call != "encode":
        ids = result.judge.ids(case) or [] if isinstance(case, str) else case
        pieces = [f"[{visible(piece or '')}]" for piece in result.judge.pieces(ids)]
        rows += [("ids", _some(ids) or "no ids"), ("pieces", _some(pieces))][: 1 + bool(ids)]
    return rows


def _results(finding: Finding, result: Result) -> list[tuple[str, str]]:
    expected: Any = finding.mismatch.expected
    actual: Any = finding.mismatch.actual
    if isinstance(actual, Failure):
        return [("reference", _outcome(expected)), ("candidate", visible(actual.message))]
    if finding.mismatch.call == "encode":
        labels = ("reference", "", "candidate", "", "")
        return list(zip(labels, aligned(expected, actual, result.judge.anatomy), strict=True))
    start = 0 if isinstance(actual, str) else max(0, common_ends(expected, actual)[0] - 3)
    sides = ("reference", expected), ("candidate", actual)
    return [(label, "… " * bool(start) + _outcome(side[start:])) for label, side in sides]


def _outcome(outcome: Any) -> str:
    return quoted(outcome) if isinstance(outcome, str) else _some(outcome) or "nothing"


def _some(items: Sequence[object], between: str = " ", most: int = 12) -> str:
    return between.join(map(str, items[:most])) + " …" * (len(items) > most)


def notes(finding: Finding, result: Result) -> list[str]:
    notes = []
    if finding.flag:
        switch = "without" if getattr(result.judge, finding.flag) else "with"
        notes.append(f"the reference does the same {switch} --{finding.flag.replace('_', '-')}")
    if finding.newer_unicode:
        notes.append("the Unicode versions differ; --ignore-unicode-version leaves this out")
    if finding.has_others and finding in result.accepted:
        notes.append("its inputs cannot all be listed, so the baseline passes this finding on any")
    if finding.repeatable is False:
        notes.append("it does not happen every time: it may depend on earlier inputs")
        notes += ["so no baseline can hold it"] * result.settings.writes_baseline
    elif not finding.shrunk:
        notes.append("the search ended before this text was fully shrunk")
    return notes


def summary(result: Result) -> list[str]:
    name = visible(result.candidate_name or result.candidate)
    model = f"{visible(result.judge.model)} ({result.judge.kind})"
    if result.findings:
        verdict = f"{name} does not conform on {model}: {_counted(len(result.findings), 'finding')}"
    elif result.conforms and (excused := len({f.fault for f in result.known + result.accepted})):
        verdict = f"{name} conforms on {model}, but for {_counted(excused, 'known difference')}"
    else:
        verdict = f"{name} {'conforms' if result.conforms else 'was not judged'} on {model}"
    *first, last = result.calls
    calls = f"{', '.join(first)} and {last}" if first else f"{last} only"
    compared = _counted(result.compared.total(), "input")
    lines = [
        f"{verdict}.",
        f"Compared {compared}, {calls}, in {result.seconds:.1f} s, seed {result.settings.seed}.",
    ]
    lines += [f"Skipped {n:,} {WHY_SKIPPED[why]}." for why, n in result.skipped.items()]
    if result.ignored:
        lines.append(f"Left out {result.ignored:,} that differ only by the Unicode version.")
    if result.unexamined:
        lines.append(f"Counted {result.unexamined:,} more that differ, without shrinking them.")
    lines += [f"Did not get to the end of {UNFINISHED[name]}." for name in result.unfinished]
    for finding in result.known:
        seen = _counted(finding.count, "time")
        lines.append(f"Known, seen {seen}: {full_title(finding.fault)}.")
    could_write = not result.settings.writes_baseline and result.settings.only is None
    if result.findings and result.settings.baseline and could_write:
        lines.append("The baseline lacks what is shown above. To accept it, add --write-baseline.")
    if result.settings.writes_baseline and math.isfinite(result.settings.time_limit):
        tried = result.compared.total() + result.skipped.total()
        lines.append(
            f"A longer search may find more. To repeat just this one, use --inputs {tried}."
        )
    return lines + gone_lines(result)


def gone_lines(result: Result) -> list[str]:
    lines = [
        f"Gone, on {spelled(record.case, 40)}: {visible(name)}." for name, record in result.gone
    ]
    if lines and not result.settings.writes_baseline:
        lines.append("Write the baseline again, or what has gone may come back unnoticed.")
    return lines


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
