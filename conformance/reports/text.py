"""The report for people. It is plain text with no control characters, safe for any terminal."""

from ..candidates.protocol import Failure
from ..findings import Finding
from ..result import WHY_SKIPPED, Result
from .alignment import aligned
from .reproduce import reproduce
from .spelling import character_names, quoted, visible

UNFINISHED = {"corpus": "the corpus", "exhaustive": "the sweep of every code point"}


def text_report(result: Result) -> str:
    entries = [
        f"{number}. {title(finding)}\n{details(finding, result)}\n"
        for number, finding in enumerate(result.findings, start=1)
    ]
    return "\n".join([*entries, *summary(result)])


def title(finding: Finding) -> str:
    stage, problem, topic = finding.fault
    if problem == "differs":
        return f"{stage}: differs on {topic}"
    verb = "garbles its reply" if problem == "garbles" else problem
    return visible(f"{stage}: the candidate {verb}" + (f" ({topic})" if topic else ""))


def details(finding: Finding, result: Result) -> str:
    mismatch = finding.mismatch
    expected, actual = mismatch.expected, mismatch.actual
    rows = [("text", quoted(mismatch.text))]
    if names := character_names(mismatch.text):
        rows.append(("", names))
    if isinstance(expected, list) and isinstance(actual, list):
        labels = ("reference", "", "candidate", "", "")
        rows += zip(labels, aligned(expected, actual, result.judge.anatomy), strict=True)
    else:
        if mismatch.call == "decode":
            rows.append(("ids", _some(result.judge.ids(mismatch.text) or [])))
        rows += [("reference", _outcome(expected)), ("candidate", _outcome(actual))]
    also = (
        "; also " + ", ".join(quoted(t, 40) for t in finding.examples) if finding.examples else ""
    )
    rows.append(("seen", _counted(finding.count, "time") + also))
    rows += [("note", note) for note in _notes(finding)]
    rows.append(("reproduce", reproduce(finding, result)))
    return "\n".join(f"   {label:<11}{value}" for label, value in rows)


def _outcome(outcome: list[int] | str | Failure) -> str:
    if isinstance(outcome, Failure):
        return visible(outcome.message)
    return quoted(outcome) if isinstance(outcome, str) else _some(outcome)


def _some(ids: list[int], most: int = 12) -> str:
    return " ".join(map(str, ids[:most])) + " …" * (len(ids) > most) or "no ids"


def _notes(finding: Finding) -> list[str]:
    notes = []
    if finding.newer_unicode:
        notes.append("the Unicode versions differ; --ignore-unicode-version leaves this out")
    if finding.repeatable is False:
        notes.append("it does not happen every time: it may depend on earlier inputs")
    elif not finding.minimal:
        notes.append("the search ended before this text was fully shrunk")
    return notes


def summary(result: Result) -> list[str]:
    name = visible(result.candidate_name or result.candidate)
    model = f"{visible(result.judge.model)} ({result.judge.kind})"
    if result.findings:
        verdict = f"{name} does not conform on {model}: {_counted(len(result.findings), 'finding')}"
    else:
        verdict = f"{name} {'conforms' if result.conforms else 'was not judged'} on {model}"
    calls = "encode and decode" if result.decodes else "encode only"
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
    return lines


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
