"""`fast` against `reference`, which test_golden.py holds to the sources."""

import random
import string
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from outcomes import result_or_error
from scenarios import TEXTS
from strategies import across_boundaries, latin1_texts, merge_lists, texts

from tokenmirror import fast, reference
from tokenmirror.fast import core
from tokenmirror.fast.engine import CEngine
from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET, spell
from tokenmirror.reference.algorithms.split import GPT2, SAPNOUS
from tokenmirror.reference.engine import Engine
from tokenmirror.reference.formats.byte_bpe import byte_bpe
from tokenmirror.reference.patterns import Pattern
from tokenmirror.reference.tokenizer import pipeline_of

HALVES = (fast, reference)
PATTERNS = {"gpt2": GPT2, "sapnous": SAPNOUS}


def engine_on_each_cpu_path(pipeline):
    with pytest.MonkeyPatch.context() as patch:
        for path in core.cpu_paths():
            patch.setenv("TOKENMIRROR_CPU", path)
            yield CEngine(pipeline)


class WordEnds:
    """Reads the C splitter's work off an engine whose merges mark every word."""

    def __init__(self, pattern, encoding="utf-8"):
        # Any two bytes join, so a cut that is missed or made up changes the pieces on both sides.
        pairs = [(left, right) for left in ALPHABET for right in ALPHABET]
        ranks = {pair: rank for rank, pair in enumerate(pairs)}
        pipeline = byte_bpe({}, ranks, pattern=Pattern(pattern.source, "regex"), encoding=encoding)
        self.engines, self.python = list(engine_on_each_cpu_path(pipeline)), Engine(pipeline)

    def check(self, text):
        expected = self.python.pieces(text)
        for engine in self.engines:
            assert engine.pieces(text) == expected


@pytest.mark.parametrize(
    ("pattern", "encoding"), [("gpt2", "utf-8"), ("sapnous", "utf-8"), ("sapnous", "latin-1")]
)
def test_random_texts_split_alike(pattern, encoding):
    word_ends = WordEnds(PATTERNS[pattern], encoding)
    tails = texts if encoding == "utf-8" else latin1_texts

    @settings(max_examples=250)
    @given(st.one_of(tails, across_boundaries(tails)))
    def check(text):
        word_ends.check(text)

    check()


@pytest.mark.slow
@pytest.mark.parametrize("pattern", PATTERNS)
def test_every_code_point(pattern):
    """Each code point between a letter, a digit and a sign, which merge with it if they can."""
    ranks = {(left, right): 0 for left in "a1!" for right in ALPHABET}
    ranks = {pair: rank for rank, pair in enumerate(ranks)}
    pipeline = byte_bpe({}, ranks, pattern=Pattern(PATTERNS[pattern].source, "regex"))
    engines = list(engine_on_each_cpu_path(pipeline))
    neighbour_joined = {left + right for left, right in ranks}
    for start in range(0, 0x110000, 0x8000):
        characters = [chr(c) for c in range(start, start + 0x8000) if not 0xD800 <= c < 0xE000]
        text = "".join(f"a{c}\n1{c}\n!{c}\n" for c in characters)
        words = PATTERNS[pattern].split(text)
        if not start:  # among ASCII, the neighbours also stand as the character itself
            pieces = Engine(pipeline).pieces(text)
            assert all(engine.pieces(text) == pieces for engine in engines)
            continue
        # The reference's words give the expected pieces directly: merging them all would be slow.
        expected = [w.encode()[:2] for w in words if w[0] in "a1!" and len(w) > 1]
        spelled = list(map({pair: spell(pair) for pair in set(expected)}.get, expected))
        for engine in engines:
            assert list(filter(neighbour_joined.__contains__, engine.pieces(text))) == spelled


@pytest.mark.parametrize("corrected", [False, True])
def test_random_merge_lists(cpu_path, corrected):
    alphabet = ["a", "b", "Ġ", "Ã", "©"]
    words = st.lists(st.sampled_from([*"aabbé ", "ab" * 9, "a" * 33]), max_size=20).map("".join)

    @settings(max_examples=250)
    @given(merge_lists(alphabet), st.lists(words, max_size=5), st.data())
    def check(merges, samples, data):
        pieces = list(dict.fromkeys([*alphabet, *map("".join, merges)]))
        kept = pieces[: len(pieces) - data.draw(st.integers(0, 2))]
        step = data.draw(st.sampled_from([1, 1000]))
        vocab = {piece: step * index for index, piece in enumerate(kept)}
        ours, theirs = (h.ByteBPEProcessor(vocab, merges, corrected=corrected) for h in HALVES)
        for text in samples:
            assert ours.encode_as_pieces(text) == theirs.encode_as_pieces(text)
            assert result_or_error(ours.encode, text) == result_or_error(theirs.encode, text)
        ids = data.draw(st.lists(st.sampled_from([*vocab.values(), 999]), max_size=4))
        decoded = [result_or_error(p.decode_from_ids, ids) for p in (ours, theirs)]
        assert decoded[0] == decoded[1]

    check()


@pytest.mark.parametrize("kind", ["byte-bpe", "sapnous"])
@pytest.mark.parametrize("corrected", [False, True])
def test_random_texts_on_gpt2(models, kind, corrected):
    ours, theirs = (h.load(models / "gpt2", kind=kind, corrected=corrected) for h in HALVES)
    any_ids = st.lists(st.integers(-1, theirs.vocab_size + 1), max_size=8)

    @settings(max_examples=200)
    @given(st.one_of(texts, latin1_texts, st.text(st.characters())), st.booleans(), any_ids)
    def check(text, parse_special, ids):
        for method in "encode", "pieces", "count":
            results = [
                result_or_error(getattr(tokenizer, method), text, parse_special=parse_special)
                for tokenizer in (ours, theirs)
            ]
            assert results[0] == results[1]
        assert result_or_error(ours.decode, ids) == result_or_error(theirs.decode, ids)

    check()


@pytest.mark.parametrize(
    "cache_bytes", [0, 4 << 20, core.CACHE_BYTES], ids=["full", "doubling", "leaping"]
)
@pytest.mark.parametrize("spacing", [1, 130], ids=["narrow", "wide"])
def test_the_cache_never_changes_a_result(monkeypatch, cpu_path, cache_bytes, spacing):
    """When spaced out, the later merges have ids past 16 bits, which the cache meets late."""
    monkeypatch.setattr(core, "CACHE_BYTES", cache_bytes)
    demo = pipeline_of(reference.load("demo-bpe")).model
    vocab = {f"<{id_}>": id_ for id_ in range(spacing * len(demo.vocab)) if id_ % spacing}
    pipeline = byte_bpe(vocab | {p: spacing * id_ for p, id_ in demo.vocab.items()}, demo.ranks)
    assert (pipeline.vocab_size - 1 > 0xFFFF) == (spacing > 1)
    rng = random.Random(1)
    lengths = rng.choices([2, 5, 8, 15, 16, 31, 255, 256], [9, 90, 30, 9, 9, 9, 1, 1], k=4000)
    words = [" " + "".join(rng.choices(string.ascii_lowercase, k=n - 1)) for n in lengths]
    ids_of = dict(zip(words, map(Engine(pipeline).encode, words), strict=True))
    narrow = [word for word in words if max(ids_of[word]) <= 0xFFFF]
    sample = rng.choices(narrow, k=5000) + rng.choices(words, k=40_000)
    assert CEngine(pipeline).encode("".join(sample)) == [i for w in sample for i in ids_of[w]]


def test_a_long_text_is_left_as_it_was():
    """Asked for its UTF-8 in the usual way, a str would keep a copy for life."""
    text = "é" * 10_000
    size = sys.getsizeof(text)
    tok = fast.load("demo-bpe")
    assert tok.encode_batch([text]).tolist() == [tok.encode(text)] == _reference_ids([text])
    assert sys.getsizeof(text) == size


@pytest.mark.parametrize("threads", [1, 2, 7, None])
def test_a_batch_keeps_its_order_on_any_number_of_threads(threads):
    short = [text for name, text in TEXTS.items() if len(text) < 5000 and "surrogate" not in name]
    chosen = random.Random(2).choices(range(len(short)), k=8000)
    expected = _reference_ids(short)
    batch = fast.load("demo-bpe").encode_batch([short[i] for i in chosen], threads=threads)
    assert batch.tolist() == [expected[i] for i in chosen]


def _reference_ids(samples):
    return reference.load("demo-bpe").encode_batch(samples).tolist()


@pytest.mark.parametrize("model", ["gpt2/vocab.json", "llama2"])
def test_long_words_whose_pairs_queue_up_in_the_heap(models, model):
    chance = random.Random(3)
    runs = (chance.choice("ae-. ") * chance.randrange(1, 90) for _ in range(300))
    syllables = chance.choices(["the", "in", "er", "a", "re", "s"], k=300)
    text = "".join([*runs, "a" * 1001, "ha" * 500, *syllables])
    assert fast.load(models / model).encode(text) == reference.load(models / model).encode(text)


@pytest.mark.parametrize("rare", ["", "\x7f", "\x80", "\u07ff", "\u0800", "\uffff", "🦊", "\udc80"])
@pytest.mark.parametrize("usual", ["ab ", "é", "я ", "中", "aé中"])
def test_a_long_text_reaches_c_as_its_utf8(usual, rare):
    tokenizer = fast.load("demo-bpe")
    for at in range(0, 40, 3):
        text = (usual * 600)[: 560 + at] + rare + usual * (at // 4)
        if rare == "\udc80":
            with pytest.raises(UnicodeEncodeError):
                tokenizer.encode(text)
        else:
            assert tokenizer.decode(tokenizer.encode(text)) == text
