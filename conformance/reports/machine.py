"""The reports for programs: JSON, and JUnit XML for continuous integration."""

import json
from importlib import metadata
from typing import Any
from xml.etree import ElementTree

from ..candidates.protocol import Failure
from ..cases import as_json
from ..findings import Finding
from ..result import WHY_SKIPPED, Result
from .reproduce import reproduce
from .spelling import visible
from .text import details, full_title, notes, spelled, summary, title

VERSION = 1


def json_report(result: Result) -> str:
    report = {
        "format": "tokenmirror-check",
        "version": VERSION,
        "tokenmirror": metadata.version("tokenmirror"),
        "conforms": result.conforms,
        "error": result.error,
        "model": result.judge.model,
        **result.judge.describe(),
        "candidate": result.candidate,
        "candidate_name": result.candidate_name,
        "decodes": result.decodes,
        "spans": "spans" in result.calls,
        "seed": result.settings.seed,
        "seconds": round(result.seconds, 3),
        "compared": result.compared.total(),
        "compared_by_source": dict(result.compared),
        "skipped": result.skipped.total(),
        "skipped_by_reason": {why: result.skipped[why] for why in WHY_SKIPPED},
        "ignored": result.ignored,
        "unexamined": result.unexamined,
        "unfinished": result.unfinished,
        "mismatches": [_entry(finding, result) for finding in result.findings],
        "known": [_entry(finding, result) for finding in (*result.known, *result.accepted)],
        "gone": [
            {"title": name, "call": record.call, "input": as_json(record.case)}
            for name, record in result.gone
        ],
    }
    return json.dumps(report, indent=1) + "\n"


def _entry(finding: Finding, result: Result) -> dict[str, object]:
    mismatch = finding.mismatch
    case, judge = mismatch.case, result.judge
    expected: Any = mismatch.expected
    actual: Any = None if isinstance(mismatch.actual, Failure) else mismatch.actual
    has_ids = mismatch.call == "encode"
    return {
        "text": mismatch.text,
        "ids": None if has_ids else judge.ids(case) if isinstance(case, str) else list(case),
        "input": as_json(case),
        "expected": expected,
        "actual": actual,
        "stage": finding.fault.stage,
        "problem": finding.fault.problem,
        "title": title(finding.fault),
        "how": finding.fault.how or None,
        "error": mismatch.actual.message if isinstance(mismatch.actual, Failure) else None,
        "expected_pieces": judge.pieces(expected) if has_ids else None,
        "actual_pieces": judge.pieces(actual) if has_ids and actual is not None else None,
        "newer_unicode": finding.newer_unicode,
        "flag": finding.flag and "--" + finding.flag.replace("_", "-"),
        "notes": notes(finding, result),
        "minimal": finding.minimal,
        "repeatable": finding.repeatable,
        "count": finding.count,
        "examples": [example for example in finding.examples if isinstance(example, str)],
        "example_ids": [example for example in finding.examples if isinstance(example, tuple)],
        "unshrunk": list(map(as_json, finding.unshrunk)),
        "source": finding.source,
        "reproduce": reproduce(finding, result),
    }


def junit_report(result: Result) -> str:
    """One test case a finding, or one that passes. All text is spelled out, so XML can hold it."""
    name = visible(f"{result.candidate} on {result.judge.model}")
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=name, time=f"{result.seconds:.3f}")

    def case(title: str) -> ElementTree.Element:
        return ElementTree.SubElement(suite, "testcase", classname="tokenmirror.check", name=title)

    for finding in result.findings:
        message = spelled(finding.mismatch.case)
        failure = ElementTree.SubElement(
            case(full_title(finding.fault)), "failure", message=message
        )
        failure.text = details(finding, result)
    excused = [*result.known, *result.accepted]
    for finding in excused:
        ElementTree.SubElement(
            case(full_title(finding.fault)), "skipped", message="in the baseline"
        )
    if result.error:
        ElementTree.SubElement(case("conforms"), "error", message=visible(result.error))
    elif result.conforms:
        case("conforms")
    suite.set("tests", str(len(suite)))
    suite.set("failures", str(len(result.findings)))
    suite.set("skipped", str(len(excused)))
    suite.set("errors", "1" if result.error else "0")
    ElementTree.SubElement(suite, "system-out").text = "\n".join(summary(result))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
