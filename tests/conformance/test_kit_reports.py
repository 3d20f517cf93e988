"""The reports for people and for programs. Whatever a text holds, it stays text."""

import ast
import json
import subprocess
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kit import search, utf8, write_model
from scenarios import ROOT

from tokenmirror.conformance import assert_conforms
from tokenmirror.conformance.reports.machine import json_report, junit_report
from tokenmirror.conformance.reports.spelling import as_argument, from_argument, quoted, shell_word
from tokenmirror.conformance.reports.text import text_report

pytestmark = pytest.mark.no_sanitizer

AWKWARD = "<&\"']]>\x00\x1b[2J\r\n\u202e\ufffe$(x)`\\"


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "model", ["a b", "b c"])


def merged(text, *pairs):
    data = text.encode()
    for pair in pairs:  # UTF-8 never has the two bytes that stand in for them
        data = data.replace(pair, {b"ab": b"\xfe", b"bc": b"\xff"}[pair])
    return [byte + 2 * (byte >= 0xFE) for byte in data]


def merging_bc(text):
    return merged(text, b"bc")


def test_the_report_aligns_both_tokenizations(model):
    def port(text):
        return merged(text, b"bc", b"ab") if "\xa0abc" in text else merged(text, b"ab", b"bc")

    lines = text_report(search(port, model, only="\xa0abc")).splitlines()
    assert lines[1:8] == [
        r'   text       "\xa0abc"',
        "              U+00A0 NO-BREAK SPACE",
        "   reference  [Â]  [ł]  [ab] [c]",
        "              194  160  256  99",
        "   candidate  [Â]  [ł]  [a] [bc]",
        "              194  160  97  257",
        "                        ^^^^^^^^",
    ]


def test_the_json_report_of_a_mismatch(model, tmp_path):
    (tmp_path / "a.txt").write_text("tabs")
    report = json.loads(
        json_report(search(merging_bc, model, corpus=[tmp_path / "a.txt"], inputs=1))
    )
    [entry] = report["mismatches"]
    assert (report["format"], report["version"]) == ("tokenmirror-check", 1)
    assert (report["conforms"], report["compared"]) == (False, 1)
    assert (entry["text"], entry["stage"]) == ("ab", "merge")
    assert entry["unshrunk"] == ["tabs"]
    assert (entry["expected"], entry["expected_pieces"]) == ([256], ["ab"])
    assert (entry["actual"], entry["actual_pieces"]) == ([97, 98], ["a", "b"])


def test_the_python_line_reproduces_the_finding(model):
    [entry] = json.loads(json_report(search(merging_bc, model)))["mismatches"]
    with pytest.raises(AssertionError, match=r'(?s)text +"ab".*Compared 1 input,'):
        eval(entry["reproduce"], {"assert_conforms": assert_conforms, "candidate": merging_bc})


@pytest.mark.parametrize("raises", [False, True], ids=["differs", "raises"])
def test_awkward_text_stays_text_in_every_report(tmp_path, raises):
    def port(text):
        if raises and AWKWARD in text:
            raise ValueError(text + "\ud800")
        return utf8(text.replace(AWKWARD, ""))

    result = search(port, write_model(tmp_path / "<a>&\x1b'\n"), only=AWKWARD)
    assert text_report(result).replace("\n", "").isprintable()
    assert json.loads(json_report(result).encode("ascii"))["mismatches"][0]["text"] == AWKWARD
    [suite] = ElementTree.fromstring(junit_report(result).encode())
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("1", "1", "0")
    assert ast.literal_eval(suite.find("testcase/failure").get("message")) == AWKWARD


def test_junit_tells_a_pass_from_a_check_that_compared_nothing(model):
    passed, empty = (
        ElementTree.fromstring(junit_report(search(utf8, model, only=text)).encode())
        for text in ("x", "\ud800")
    )
    assert [len(case) for case in passed.iter("testcase")] == [0]
    assert "no input was compared" in empty.find("*/testcase/error").get("message")


@settings(max_examples=50)
@given(st.lists(st.tuples(st.text(max_size=3), st.sampled_from([1, 1, 23, 24, 300])), max_size=4))
def test_a_spelled_text_reads_back(runs):
    text = "".join(unit * times for unit, times in runs)
    assert from_argument(as_argument(text)) == text
    assert eval(spelled := quoted(text, longest=10**6)) == text
    assert spelled.isprintable()


def test_a_shell_hands_each_word_on_unchanged():
    words = [AWKWARD.replace("\0", ""), "it's $HOME *", "雨", as_argument(AWKWARD)]
    line = " ".join(["printf '%s\\0'", *map(shell_word, words)])
    assert subprocess.check_output(["bash", "-c", line]).decode().split("\0")[:-1] == words


def test_a_report_keeps_every_key_of_version_1_and_its_value(model):
    old = json.loads((ROOT / "tests/stored/check-version-1.json").read_bytes())
    new = json.loads(json_report(search(merging_bc, model, only="ab")))
    [old_entry], [new_entry] = old.pop("mismatches"), new["mismatches"]
    free = {"tokenmirror", "seconds", "model", "candidate", "reproduce"}
    for was, now in (old, new), (old_entry, new_entry):
        assert all(type(now[key]) is type(was[key]) for key in was)
        assert all(now[key] == was[key] for key in was.keys() - free)


def test_a_finding_on_ids_names_them_in_every_report(model):
    port = SimpleNamespace(encode=utf8, decode=lambda ids: bytes(ids).decode(errors="ignore"))
    result = search(port, model, only=(97, 228))
    assert text_report(result).splitlines()[1:5] == [
        "   ids        97 228",
        "   pieces     [a] [ä]",
        '   reference  "a\ufffd"',
        '   candidate  "a"',
    ]
    [entry] = json.loads(json_report(result))["mismatches"]
    assert (entry["input"], entry["text"], entry["example_ids"]) == ([97, 228], "a\ufffd", [[184]])
    assert 'message="[97, 228]"' in junit_report(result)
    with pytest.raises(AssertionError, match=r"ids +97 228"):
        eval(entry["reproduce"], {"assert_conforms": assert_conforms, "candidate": port})
