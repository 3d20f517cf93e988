"""What a search tries, when it stops, and what it leaves out."""

import sys
import unicodedata
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
import regex
from kit import found, search, utf8, write_model
from rank_files import rank_file

from tokenmirror.conformance import assert_conforms, clock
from tokenmirror.conformance.inputs import characters, in_turns, sources_for
from tokenmirror.conformance.inputs.corpus import corpus_files, corpus_texts
from tokenmirror.conformance.judge import Judge
from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET

pytestmark = pytest.mark.no_sanitizer


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "bytes")


def blind_to(word):
    return lambda text: utf8(text.replace(word, ""))


def test_every_source_has_a_turn_within_the_first_inputs():
    sources = sources_for(Judge("demo-bpe"), 0)
    names = list(sources)
    turns = list(islice(in_turns(sources), len(names)))
    assert [name for name, _ in turns] == names
    assert sum(len(texts) for _, texts in turns) < 1000


def test_the_seed_decides_the_random_texts():
    judge = Judge("demo-bpe")
    first, again, other = ([*islice(sources_for(judge, s)["random"], 20)] for s in (1, 1, 2))
    assert first == again != other


def test_every_class_meets_every_context():
    texts = set(islice(characters.classes_in_context(), 10_000))
    for context in "{}'s", "'{}", " {}", "1{}", "{}\u0301":
        met = {c for c in characters.representatives() if context.format(c) in texts}
        assert len(set(map(unicodedata.category, met))) == 30


def test_the_sweep_has_every_code_point():
    swept = "".join(characters.every_code_point()).encode("utf-32-le", "surrogatepass")
    assert np.bincount(np.frombuffer(swept, "<u4"), minlength=sys.maxunicode + 1).all()


def test_only_the_sweep_finds_a_fault_in_one_character(model):
    assert search(blind_to("\u0416"), model, inputs=1000).conforms
    swept = search(blind_to("\u0416"), model, exhaustive=True, inputs=1000)
    assert found(swept) == [("normalize", "differs", "\u0416")]
    assert swept.unfinished == ["exhaustive"]


def test_with_no_limit_the_search_ends_with_the_sweep(model, monkeypatch):
    characters.runs_by_category()  # or it would be cached with the small Unicode below
    monkeypatch.setattr(characters, "sys", SimpleNamespace(maxunicode=0xFFF))
    result = search(utf8, model, exhaustive=True, inputs=None)
    assert (result.conforms, result.unfinished) == (True, [])
    assert result.compared["exhaustive"] == 0x1000 // characters.SWEPT_TOGETHER


def test_only_the_corpus_finds_a_fault_in_one_word(model, tmp_path):
    (tmp_path / "texts" / "more").mkdir(parents=True)
    (tmp_path / "texts" / ".DS_Store").write_bytes(b"\xff")
    (tmp_path / "texts" / "more" / "a.txt").write_text("so on\n" * 900 + "a zyzzyva\n")
    assert search(blind_to("zyzzyva"), model).conforms
    result = search(blind_to("zyzzyva"), model, corpus=[tmp_path / "texts"])
    assert found(result) == [("normalize", "differs", "zyzzyva")]
    assert (result.findings[0].source, result.unfinished) == ("corpus", [])


def test_a_corpus_is_tried_whole_less_its_byte_order_mark(tmp_path):
    text = "雨\r\n" * 3000 + "x" * 9000 + "\rend"
    (tmp_path / "a.txt").write_bytes(text.encode("utf-8-sig"))
    assert "".join(corpus_texts(corpus_files([tmp_path / "a.txt"]))) == text


@pytest.mark.parametrize("data", ["é".encode("utf-16"), b"a" * 50_000 + b"\xe9"], ids=["0", "late"])
def test_a_corpus_that_is_not_utf8_is_no_pass(model, tmp_path, data):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(ValueError, match=r"a\.txt is not UTF-8"):
        assert_conforms(utf8, model, corpus=tmp_path / "a.txt", inputs=3000, timeout=60)


def test_what_the_reference_refuses_is_skipped_and_counted():
    result = search("fast", "demo-bpe", kind="sapnous")  # which takes only Latin-1
    assert result.conforms
    assert result.skipped["refused"] > 20
    assert result.compared.total() + result.skipped["refused"] == 400
    with pytest.raises(ValueError, match="no input was compared: skipped 1 that the reference"):
        assert_conforms("fast", "demo-bpe", kind="sapnous", only="中")


def test_the_seconds_bound_the_shrinking_too(model, monkeypatch):
    """By a clock that moves only when it is read, so that nothing here is timed."""
    readings = (tick / 1000 for tick in range(10**9))
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=readings.__next__))
    text = "".join(map(chr, range(0x4E00, 0x4F00)))
    result = search(lambda t: utf8(t)[:300], model, only=text, inputs=None, seconds=0.3)
    [finding] = result.findings
    assert not finding.shrunk
    assert 100 < len(finding.witness.mismatch.text) <= len(text)
    assert result.seconds < 0.31


def test_going_through_the_vocabulary_takes_none_of_the_searchs_time(model, monkeypatch):
    time = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(clock, "time", time)

    def slowly(*arguments):
        time.monotonic = lambda: 100
        return sources_for(*arguments)

    monkeypatch.setattr("tokenmirror.conformance.search.sources_for", slowly)
    assert search(utf8, model, inputs=10, seconds=5).compared.total() == 10


class OldUnicode:
    """GPT-2's pattern by Python's own tables, which are older than those of `regex`."""

    MERGES = [f"a {byte}" for byte in ALPHABET[0xC2:0xF5]]  # noqa: RUF012

    def encode(self, text):
        ids, before = [], ""
        for character in text:
            first, *rest = character.encode()
            if before == "a" and first >= 0xC2 and unicodedata.category(character)[0] == "L":
                ids[-1:] = [256 + first - 0xC2, *rest]
            else:
                ids += [first, *rest]
            before = character
        return ids


def test_a_newer_unicode_is_named_and_can_be_left_out(tmp_path):
    model = write_model(tmp_path / "joins", OldUnicode.MERGES)
    letters = filter(regex.compile(r"\p{L}").match, map(chr, range(sys.maxunicode)))
    new = next(c for c in letters if unicodedata.category(c) == "Cn")
    (corpus := tmp_path / "a.txt").write_text(f"so a{new} on\tand on", encoding="utf-8")

    [finding] = search(OldUnicode(), model, corpus=[corpus]).findings
    assert (finding.newer_unicode, finding.mismatch.text) == (True, f"a{new}")

    ignoring = {"corpus": [corpus], "ignore_unicode_version": True}
    result = search(OldUnicode(), model, **ignoring)
    assert result.conforms
    assert result.ignored

    # The one text that is tried has both differences, and the real one must not hide.
    tabless = search(
        lambda t: OldUnicode().encode(t.replace("\t", "")), model, inputs=1, **ignoring
    )
    assert found(tabless) == [("normalize", "differs", "\t")]


def test_a_candidate_that_is_ahead_of_a_frozen_unicode_is_named_too(tmp_path):
    new = "\U000323b0"  # a Chinese character of Unicode 17, which tiktoken takes for no letter
    if not regex.match(r"\p{L}", new):
        pytest.skip("the installed regex is not ahead of Unicode 16")
    ranks = {bytes([byte]): byte for byte in range(256)} | {b"a\xf0": 256}
    (model := tmp_path / "own.tiktoken").write_bytes(rank_file(ranks))
    pattern = r"\p{L}+|\P{L}"

    def ahead(text):
        words = (word.encode().replace(b"a\xf0", b"\xff") for word in regex.findall(pattern, text))
        return [256 if byte == 0xFF else byte for word in words for byte in word]

    options = {"loading": {"pattern": pattern}, "only": f"a{new}", "inputs": None}
    [finding] = search(ahead, model, **options).findings
    assert finding.newer_unicode
    assert search(ahead, model, ignore_unicode_version=True, **options).conforms


@pytest.mark.parametrize(
    "options",
    [{"seconds": 0}, {"seconds": float("nan")}, {"inputs": -1}, {"only": "a", "exhaustive": True}],
    ids=str,
)
def test_senseless_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        assert_conforms("fast", "demo-bpe", **options)


def test_arguments_of_the_wrong_type_are_named():
    with pytest.raises(TypeError, match="the model, after the candidate, is a name or a path"):
        assert_conforms("demo-bpe", utf8)
    with pytest.raises(TypeError, match="inputs must be an int"):
        assert_conforms(utf8, "demo-bpe", inputs=1e3)
