"""Shrinking keeps to its fault, and the finding names the stage, or the flag that explains it."""

import json
from functools import partial

import pytest
from kit import found, search, utf8, write_model
from paired_faults import Port, save_model

from tokenmirror import reference
from tokenmirror.conformance.compare import Comparer
from tokenmirror.conformance.reports.machine import json_report
from tokenmirror.conformance.reports.text import text_report

pytestmark = [pytest.mark.no_sanitizer, pytest.mark.usefixtures("one_judge_a_model")]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("bytes"))


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return save_model("wordpiece", tmp_path_factory.mktemp("bert"))


def in_corpus(port, model, text, folder):
    (folder / "a.txt").write_text(text, encoding="utf-8")
    return search(port, model, corpus=[folder / "a.txt"], inputs=1)


def doubling_and_reading_z(text):
    ids = utf8(text.replace("Z", "z"))
    return ids * 2 if len(ids) == 1 else ids


def test_a_text_does_not_shrink_into_another_fault(model, tmp_path):
    (tmp_path / "a.txt").write_text("Zoo keeper")
    result = search(doubling_and_reading_z, model, corpus=[tmp_path / "a.txt"], inputs=30)
    entries = json.loads(json_report(result))["mismatches"]
    assert [(e["text"], e["unshrunk"][0]) for e in entries] == [("Z", "Zoo keeper"), ("a", "a")]


def test_only_shows_the_text_that_it_was_given(model):
    result = search(doubling_and_reading_z, model, only="Zoo keeper")
    [entry] = json.loads(json_report(result))["mismatches"]
    assert (entry["text"], entry["actual"]) == ("Zoo keeper", utf8("zoo keeper"))
    assert (entry["minimal"], entry["examples"]) == (False, ["Z"])
    assert 'text       "Zoo keeper"' in text_report(result)


@pytest.mark.parametrize(
    ("change", "text", "smallest"),
    [
        (lambda t: t.replace("☃", "").strip(), " a snow☃man", [" ", "☃"]),
        (lambda t: t.replace("\t", "").strip(), "so\ton ", ["\t", " "]),
        (lambda t: t.replace("  ", " ").strip(), "so  on ", ["  ", " "]),
        (lambda t: t.replace("☃", "")[:-1], "snow☃man.", ["☃a", "a"]),
        (lambda t: " " + t.replace("’", "'"), "so it’s", ["", "’"]),
    ],
)
def test_faults_of_one_stage_in_one_text_are_two_findings(model, tmp_path, change, text, smallest):
    result = in_corpus(lambda t: utf8(change(t)), model, text, tmp_path)
    assert [finding.mismatch.text for finding in result.findings] == smallest


def test_errors_of_one_type_are_told_apart_and_hide_nothing_in_a_corpus(model, tmp_path):
    def port(text):
        for character, complaint in ("7", "bad digit"), ("?", "bad mark"):
            if character in text:
                raise ValueError(f"{complaint} at {text.index(character)} in {text!r}")
        return utf8(text.replace("é", ""))

    result = in_corpus(port, model, "bad 17 cafés, why?", tmp_path)
    assert [text for *_, text in found(result)] == ["7", "é", "?"]


@pytest.mark.parametrize(
    ("old", "new", "text", "stage"),
    [
        ("☃", "", "a snow☃man", "normalize"),
        ("☃", "", "☃", "normalize"),
        ("\u2028", "", "a\u2028a", "split"),
        ("the", "t he", "the", "split"),
        ("\x00", "☃", "a\x00", "normalize"),
    ],
)
def test_the_stage_is_named_on_wordpiece(bert, old, new, text, stage):
    tokenizer = reference.load(bert)
    [finding] = search(lambda t: tokenizer.encode(t.replace(old, new)), bert, only=text).findings
    assert finding.fault.stage == stage


@pytest.mark.parametrize("flag", ["parse_special", "add_special"])
@pytest.mark.parametrize("given", [False, True])
def test_a_finding_that_a_flag_explains_names_it(bert, flag, given):
    tokenizer = reference.load(bert)

    def port(text):
        return tokenizer.encode(text, **{flag: not given})

    result = search(port, bert, only="a [SEP] b", **{flag: given})
    assert [finding.flag for finding in result.findings] == [flag]
    spelled = f"{'without' if given else 'with'} --{flag.replace('_', '-')}"
    assert f"note       the reference does the same {spelled}\n" in text_report(result)


def test_corrected_is_named_too_and_no_flag_where_none_explains(tmp_path, bert):
    model = write_model(tmp_path / "twice", ["a b", "c d"])
    (model / "merges.txt").write_text("#version: 0.2\na b\na b\nc d\n")
    [finding] = search(reference.load(model, corrected=True).encode, model, only="abcd").findings
    assert finding.flag == "corrected"
    port = Port(bert)
    only_the_first = search(lambda text: port.encode(text)[:-1], bert, only="a").findings
    assert [(f.fault.stage, f.flag) for f in only_the_first] == [("template", "add_special")]
    other_token = search(lambda text: [*port.encode(text), 1], bert, only="a", add_special=True)
    assert [(f.fault.stage, f.flag) for f in other_token.findings] == [("template", None)]


def test_a_token_alone_is_not_shrunk_further(monkeypatch):
    tokenizer, asked = reference.load("demo-bpe"), []
    ask = Comparer.one
    monkeypatch.setattr(Comparer, "one", lambda *args: asked.append(args[1]) or ask(*args))
    reads_it = partial(tokenizer.encode, parse_special=True)
    [finding] = search(reads_it, "demo-bpe", only="<|endoftext|>").findings
    assert (finding.minimal, set(asked)) == (True, {"<|endoftext|>"})
