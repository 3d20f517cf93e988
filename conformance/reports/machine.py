"""The reports for programs: JSON, and JUnit XML for continuous integration."""

import json
from importlib import metadata
from xml.etree import ElementTree

from ..candidates.protocol import Failure
from ..findings import Finding
from ..result import WHY_SKIPPED, Result
from .reproduce import reproduce
from .spelling import quoted, visible
from .text import details, summary, title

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
    }
    return json.dumps(report, indent=1) + "\n"


def _entry(finding: Finding, result: Result) -> dict[str, object]:
    mismatch = finding.mismatch
    expected, actual = mismatch.expected, mismatch.actual
    return {
        "text": mismatch.text,
        "expected": expected,
        "actual": None if isinstance(actual, Failure) else actual,
        "stage": finding.fault.stage,
        "problem": finding.fault.problem,
        "title": title(finding),
        "error": actual.message if isinstance(actual, Failure) else None,
        "expected_pieces": result.judge.pieces(expected) if isinstance(expected, list) else None,
        "actual_pieces": result.judge.pieces(actual) if isinstance(actual, list) else None,
        "newer_unicode": finding.newer_unicode,
        "minimal": finding.minimal,
        "repeatable": finding.repeatable,
        "count": finding.count,
        "examples": finding.examples,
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
        message = quoted(finding.mismatch.text)
        failure = ElementTree.SubElement(case(title(finding)), "failure", message=message)
        failure.text = details(finding, result)
    if result.error:
        ElementTree.SubElement(case("conforms"), "error", message=visible(result.error))
    elif result.conforms:
        case("conforms")
    suite.set("tests", str(len(suite)))
    suite.set("failures", str(len(result.findings)))
    suite.set("errors", "1" if result.error else "0")
    ElementTree.SubElement(suite, "system-out").text = "\n".join(summary(result))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
