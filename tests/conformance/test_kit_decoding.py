"""Ids as a model emits them, and spans."""

import os
from itertools import islice
from types import SimpleNamespace

import pytest
from kit import byte_program, found, search, utf8, write_model

from tokenmirror import reference
from tokenmirror.conformance import assert_conforms
from tokenmirror.conformance.inputs import id_sources_for
from tokenmirror.conformance.inputs.ids import groups_of
from tokenmirror.conformance.judge import Judge

pytestmark = [pytest.mark.no_sanitizer, pytest.mark.usefixtures("one_judge_a_model")]


@pytest.fixture
def no_texts(monkeypatch):
    monkeypatch.setattr("tokenmirror.conformance.search.sources_for", lambda *_: {})


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("bytes"))


def decoding(decode):
    return SimpleNamespace(encode=utf8, decode=decode)


def test_the_sources_have_every_id_parts_of_real_lists_and_mixtures():
    judge = Judge("demo-spm")
    single, slices, mixtures = id_sources_for(judge, groups_of(judge), 0).values()
    assert sorted(single) == [(id_,) for id_ in range(judge.tokenizer.vocab_size)]
    assert any("\ufffd" in judge.decoded(ids) for ids in islice(slices, 300))
    mixed = [ids for ids in islice(mixtures, 300) if judge.tokenizer.special_ids & set(ids)]
    assert any("\ufffd" in judge.decoded(ids) for ids in mixed)


def test_a_decoder_that_raises_on_a_broken_character_is_found(model):
    [finding] = search(decoding(lambda ids: bytes(ids).decode()), model, inputs=1100).findings
    assert (finding.fault[:3], finding.source) == (
        ("decode", "raises", "UnicodeDecodeError"),
        "single ids",
    )
    assert (len(finding.mismatch.case), finding.mismatch.expected) == (1, "\ufffd")


@pytest.mark.usefixtures("no_texts")
def test_a_decoder_that_strips_a_space_that_is_spelled_as_a_byte_is_found():
    right = reference.load("demo-spm")
    space = right.token_to_id("<0x20>")

    def decode(ids):
        return right.decode(ids[1:] if ids[:1] == [space] and len(ids) > 1 else ids)

    port = SimpleNamespace(encode=right.encode, decode=decode)
    first = search(port, "demo-spm").findings[0]
    assert (first.fault.stage, first.mismatch.case[0]) == ("decode", space)
    assert first.mismatch.expected[0] == " "


@pytest.mark.usefixtures("no_texts")
def test_a_decoder_that_skips_special_ids_is_found():
    right = reference.load("demo-bpe")
    port = SimpleNamespace(encode=right.encode, decode=lambda i: right.decode(i, skip_special=True))
    [finding] = search(port, "demo-bpe").findings
    assert (finding.fault.topic, finding.mismatch.case) == ("special tokens", (right.eos_id,))


def test_bytes_leave_open_what_becomes_of_a_broken_character_but_must_be_the_right_ones():
    right = reference.load("demo-spm")
    ids = [right.token_to_id(piece) for piece in ("<0xE4>", "<0xB8>")]  # two U+FFFD here
    assert_conforms(decoding(lambda _: b"\xe4\xb8"), "demo-spm", only=ids)
    with pytest.raises(AssertionError, match="broken characters"):
        assert_conforms(decoding(lambda _: b"\xe4\xb9"), "demo-spm", only=ids)


@pytest.mark.usefixtures("no_texts")
def test_ids_that_kill_the_candidate_are_soon_given_up(model):
    def decode(ids):
        text = bytes(ids).decode(errors="replace")
        return os._exit(3) if text.encode() != bytes(ids) else text

    result = search(decoding(decode), model)
    [finding] = result.findings
    assert (finding.fault[:2], len(finding.mismatch.case)) == (("decode", "dies"), 1)
    assert result.skipped["avoided"] > 100


@pytest.mark.parametrize("unit", ["characters", "utf-8", "utf-16"])
def test_a_program_may_count_its_spans_in_its_own_unit(model, unit):
    right = search(byte_program("spans", unit, unit), model, only="é🦊a")
    assert (right.conforms, right.calls) == (True, ["encode", "decode", "spans"])
    claimed = "utf-8" if unit == "characters" else "characters"
    [finding] = search(byte_program("spans", claimed, unit), model, only="🦊a").findings
    assert (finding.fault.stage, finding.fault.how.lower().split()[-1]) == ("spans", unit)


def test_an_unknown_unit_is_refused(model):
    with pytest.raises(ValueError, match='"spans" in the reply to "start" must be'):
        search(byte_program("spans", "bytes", "utf-8"), model)


@pytest.mark.parametrize(
    ("spans", "problem"), [(lambda _: [], "differs"), (lambda _: [3], "raises")], ids=["few", "odd"]
)
def test_what_is_not_a_span_for_each_id_is_a_finding(model, spans, problem):
    port = SimpleNamespace(encode=utf8, spans=spans)
    assert found(search(port, model, only="a")) == [("spans", problem, "a")]


def test_spaces_that_are_added_and_dropped_side_by_side_are_two_faults_and_no_third(model):
    port = decoding(lambda ids: " " + bytes(ids).decode().replace(" ' ", "'"))
    hows = [finding.fault.how for finding in search(port, model, only="a ' s ' s ' s").findings]
    assert hows == ["adds whitespace at an end", "drops spaces"]
