"""Baselines. Ports keep these files, so format version 1 must stay readable."""

import json
import re
import unicodedata
from functools import partial
from itertools import count
from types import SimpleNamespace

import pytest
from kit import search, utf8, write_model
from scenarios import ROOT

from tokenmirror.conformance import assert_conforms
from tokenmirror.conformance.baseline.record import baseline_of
from tokenmirror.conformance.reports.text import text_report

pytestmark = [pytest.mark.no_sanitizer, pytest.mark.usefixtures("one_judge_a_model")]

VERSION_1 = ROOT / "tests/stored/baseline-version-1.json"
QUICK = {"inputs": 60, "timeout": 60}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("bytes"))


@pytest.fixture
def file(tmp_path):
    return tmp_path / "known.json"


def changing(change):
    return lambda text: utf8(change(text))


class WithFourFaults:
    """One of each sort that a baseline holds: in ids, in a text, in spans, and a failure."""

    def encode(self, text):
        if "-" in text:
            raise ValueError(f"no dashes, at {id(text):#x}")
        return utf8(text.replace("\t", ""))

    def decode(self, ids):
        return bytes(ids).decode(errors="replace").replace("_", "")

    def spans(self, text):
        return [(at, at + (c != "é")) for at, c in enumerate(text) for _ in c.encode()]


def test_version_1_is_read_whole_and_is_what_is_written(model, file):
    result = search(WithFourFaults(), model, baseline=VERSION_1, **QUICK)
    assert (result.conforms, result.gone) == (True, [])
    assert sorted(f.mismatch.case for f in result.known) == ["\t", "-", "_", "é"]
    assert all(finding.count > 1 for finding in result.known)
    assert_conforms(WithFourFaults(), model, write_baseline=file, seed=5, inputs=90, timeout=60)
    assert file.read_bytes() == VERSION_1.read_bytes()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: json.dumps(
            json.loads(text), indent=4, sort_keys=True, ensure_ascii=False
        ).encode(),
    ],
    ids=["by Windows", "by a formatter"],
)
def test_a_baseline_may_be_saved_again(model, file, saved):
    file.write_bytes(saved(VERSION_1.read_text(encoding="ascii")))
    assert_conforms(WithFourFaults(), model, baseline=file, **QUICK)


def test_a_like_fault_on_another_character_is_new(model, file):
    assert_conforms(changing(lambda t: t.replace("S", "s")), model, write_baseline=file, **QUICK)
    for change, new in (lambda t: t.replace("S", "s").replace("Q", "q"), "Q"), (str.lower, "A"):
        [finding] = search(changing(change), model, baseline=file, only="SQ").findings
        assert finding.examples == [new]


@pytest.mark.parametrize(("known", "new"), [(".", "-"), ("\n", "\t"), ("中", "文")])
def test_a_new_character_does_not_pass_for_the_plainer_one_that_is_known(model, file, known, new):
    (corpus := file.with_name("a.txt")).write_text(f"so {new} or {known} too", encoding="utf-8")
    one, both = (changing(partial(re.sub, f"[{each}]", "")) for each in (known, known + new))
    options = {"corpus": [corpus], "inputs": 1}
    assert_conforms(one, model, write_baseline=file, **options)
    assert [f.mismatch.text for f in search(both, model, baseline=file, **options).findings] == [
        new
    ]
    assert_conforms(both, model, write_baseline=file, **options)
    assert_conforms(both, model, baseline=file, **options)


def test_a_known_input_that_goes_wrong_in_another_way_is_new_and_not_gone(model, file):
    assert_conforms(changing(lambda t: t.replace("\t", "")), model, write_baseline=file, **QUICK)
    result = search(changing(lambda t: t.replace("\t", " ")), model, baseline=file, **QUICK)
    assert ([f.mismatch.text for f in result.findings], result.gone) == (["\t"], [])


def test_a_fault_with_many_inputs_is_known_on_others_and_its_entry_stays(model, file, tmp_path):
    port = changing(lambda text: unicodedata.normalize("NFKC", text))
    for name, text in ("first", "ﬁ, ½, ², ª, ™"), ("second", "Ａ, ｶ, \xa0"):
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert_conforms(port, model, write_baseline=file, corpus=tmp_path / "first", inputs=1)
    written = file.read_bytes()
    assert [entry["with_others"] for entry in json.loads(written)["known"]] == [True]
    options = {"baseline": file, "corpus": tmp_path / "second", "inputs": 1}
    assert_conforms(port, model, **options)
    assert_conforms(port, model, write_baseline=file, **options)
    assert file.read_bytes() == written
    with pytest.raises(AssertionError, match=r'text +"\\t"'):
        assert_conforms(lambda text: port(text.replace("\t", "")), model, baseline=file, **QUICK)


def test_what_has_gone_is_a_warning(model):
    port = SimpleNamespace(encode=utf8, decode=WithFourFaults().decode)
    with pytest.warns(UserWarning, match="Write the baseline again") as caught:
        assert_conforms(port, model, baseline=VERSION_1, **QUICK)
    lines = str(caught[0].message).splitlines()[:-1]
    assert sorted(line.split(":")[0][9:] for line in lines) == ['"-"', '"\\t"', '"é"']


def test_what_does_not_happen_every_time_stays_a_failure(model, file):
    calls = count()
    with pytest.raises(AssertionError, match="no baseline can hold it"):
        assert_conforms(lambda t: utf8(t) * (next(calls) != 9), model, write_baseline=file, **QUICK)
    assert json.loads(file.read_bytes())["known"] == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "of version 2, and this tokenmirror reads version 1"),
        (
            '"add_special": false',
            '"add_special": true',
            "add_special is true, and here it is false",
        ),
        ('"model_sha256": "', '"model_sha256": "0', "for another model"),
        ('"known": [', '"known": [\n<<<<<<< HEAD', "is not JSON"),
        ('"known"', '"Known"', 'no list under "known"'),
        ('"inputs"', '"texts"', 'some "inputs" in entry 1'),
        ('"actual": []', '"actual": "none"', "a wrong input in entry 3"),
        ('{"decode"', '{"decoding"', "a wrong input in entry 1"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(model, file, old, new, message):
    file.write_text(VERSION_1.read_text(encoding="ascii").replace(old, new))
    with pytest.raises(ValueError, match=f"known.json .*{message}"):
        assert_conforms(utf8, model, baseline=file)


def test_a_known_fault_among_other_plain_letters_is_known(model, file, tmp_path):
    port = changing(lambda text: re.sub(r"(?<=[a-z0-9])\v", "", text))
    (tmp_path / "a.txt").write_text("x\v")
    assert_conforms(port, model, write_baseline=file, corpus=tmp_path / "a.txt", inputs=1)
    assert search(port, model, baseline=file, only="7\v").conforms


def test_with_no_limit_a_baseline_is_written_and_checked_on_the_same_inputs(
    model, file, monkeypatch
):
    monkeypatch.setattr("tokenmirror.conformance.settings.INPUTS_WITH_BASELINE", 50)
    monkeypatch.setattr("tokenmirror.conformance.settings.DEFAULT_SECONDS", 1e-9)
    assert_conforms(WithFourFaults(), model, write_baseline=file, timeout=60)
    result = search(WithFourFaults(), model, baseline=file, inputs=None)
    assert (result.conforms, result.compared.total() + result.skipped.total()) == (True, 50)


def test_the_report_says_what_a_baseline_passes_unlisted_and_how_to_add_to_it(model, file):
    few, many = (changing(partial(re.sub, gone, "")) for gone in ("-", "[-_.]"))
    written = [search(port, model, writes_baseline=True, **QUICK) for port in (few, many)]
    assert ["passes this finding on any" in text_report(r) for r in written] == [False, True]
    file.write_text(baseline_of(written[0]))
    assert "add --write-baseline" in text_report(search(many, model, baseline=file, **QUICK))
