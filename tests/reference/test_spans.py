"""`spans`, `truncate` and `Batch.padded`."""

import unicodedata

import numpy as np
import pytest
import sentencepiece
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scenarios import TEXTS
from strategies import OPTIONS, texts_for
from tracing import truncated_by_definition


def may_be_dropped(character):
    """Whitespace, and what normalizers delete: controls, lone marks and U+FFFD."""
    return unicodedata.category(character)[0] in "ZCM" or character in "\ufffd▁▂"


def test_spans_are_in_order_and_cover_all_that_is_kept(any_tokenizer):
    @settings(max_examples=80)
    @given(texts_for(any_tokenizer), OPTIONS)
    def check(text, options):
        spans = any_tokenizer.spans(text, **options)
        assert len(spans) == any_tokenizer.count(text, **options)
        assert all(0 <= start <= end <= len(text) for start, end in spans)
        for edges in zip(*spans, strict=True):
            assert list(edges) == sorted(edges)
        covered = {at for start, end in spans for at in range(start, end)}
        lossless = any_tokenizer.decode(any_tokenizer.encode(text)) == text
        for at in set(range(len(text))) - covered:
            assert may_be_dropped(text[at])
            assert not lossless or any_tokenizer.kind in ("cpm", "sapnous", "hf")

    check()


def test_a_span_of_plain_words_is_its_piece(any_tokenizer):
    text = "the quick brown fox unties the newest bridges"
    cut = [text[start:end].strip() for start, end in any_tokenizer.spans(text)]
    for own, piece in zip(cut, any_tokenizer.pieces(text), strict=True):
        assert len(own) == 1 if piece == "<unk>" else own == piece.strip("Ġ▁▂#")


def test_ids_that_share_a_character_share_its_span(half, models):
    gpt2 = half.load(models / "gpt2", kind="byte-bpe")
    assert gpt2.pieces("a 🦊") == ["a", "ĠðŁ", "¦", "Ĭ"]
    assert gpt2.spans("a 🦊") == [(0, 1), (1, 3), (2, 3), (2, 3)]
    llama = half.load(models / "llama2")
    assert llama.spans("🦊", add_special=True) == [(0, 0), (0, 0), *[(0, 1)] * 4]


def test_cpm_leaves_out_dropped_spaces_and_covers_a_long_word(half):
    spans = half.load("demo-cpm").spans("the the 我 " + "x" * 201)
    assert spans == [(0, 3), (4, 7), (7, 8), (8, 9), (9, 10), (10, 211)]


def test_t5_spans_end_where_sentencepiece_says(half, models):
    ours = half.load(models / "t5", kind="sentencepiece")
    oracle = sentencepiece.SentencePieceProcessor(str(models / "t5" / "spiece.model"))
    for name in "english", "french", "japanese", "russian":
        text = TEXTS[f"prose/{name}"]
        assert ours.spans(text) == oracle.encode(text, return_type="offset_mapping")["offsets"]


def test_truncate_gives_the_longest_prefix_that_fits(any_tokenizer):
    @settings(max_examples=50)
    @given(texts_for(any_tokenizer), st.integers(0, 20), OPTIONS)
    def check(text, n, options):
        assume(n >= any_tokenizer.count("", **options))
        ends = [0, *(end for _, end in any_tokenizer.spans(text, **options)[:n])]
        ends.append(len(text))
        fitting = [end for end in ends if len(any_tokenizer.encode(text[:end], **options)) <= n]
        assert any_tokenizer.truncate(text, n, **options) == text[: max(fitting)]

    check()


def test_truncate_gives_back_a_text_that_fits(half, models):
    assert half.load(models / "t5").truncate("the fox \n ", 3) == "the fox \n "  # in no span


@pytest.mark.parametrize("unit", ["the quick, brown fox. ", "今天天气很好，我们去公园。\n"])
def test_truncate_reads_only_what_it_needs(any_tokenizer, unit, monkeypatch):
    if any_tokenizer.kind == "sapnous":
        unit = "the fox. "  # it takes only Latin-1
    elif any_tokenizer.count(unit * 40) < 40:
        unit += "a b"  # it knows neither Chinese nor newlines
    expected = truncated_by_definition(any_tokenizer, unit * 40, 20)
    count, lengths = any_tokenizer._engine.count, []

    def counted(text, *options):
        lengths.append(len(text))
        return count(text, *options)

    monkeypatch.setattr(any_tokenizer._engine, "count", counted)
    assert any_tokenizer.truncate(unit * 1000, 20) == expected
    assert sum(lengths) < 2000


def test_truncate_cuts_within_one_long_word(half, models, monkeypatch):
    gpt2, word = half.load(models / "gpt2", kind="byte-bpe"), "今天天气很好" * 10_000
    expected, spans = truncated_by_definition(gpt2, word[:100], 20), gpt2._engine.spans

    def short_spans(text, *options, most):
        assert len(text) < 500
        return spans(text, *options, most)

    monkeypatch.setattr(gpt2._engine, "spans", short_spans)
    assert gpt2.truncate(word, 20) == expected


def test_truncate_refuses_a_limit_that_nothing_meets(half):
    with pytest.raises(ValueError, match="n is -1"):
        half.load("demo-bpe").truncate("a", -1)
    with pytest.raises(ValueError, match="even an empty text has 1"):
        half.load("demo-spm").truncate("a", 0, add_special=True)


def test_padded(half):
    batch = half.load("demo-bpe").encode_batch(["~|", "", "~"])
    ids, mask = batch.padded(9, length=3)
    assert ids.tolist() == [[126, 124, 9], [9, 9, 9], [126, 9, 9]]
    assert (mask.tolist(), ids.dtype) == ([[1, 1, 0], [0, 0, 0], [1, 0, 0]], np.int64)
    assert batch.padded(side="left")[0].tolist() == [[126, 124], [0, 0], [0, 126]]
    assert half.load("demo-bpe").encode_batch([]).padded()[0].shape == (0, 0)
    with pytest.raises(ValueError, match="a text has 2 ids"):
        batch.padded(length=1)
    with pytest.raises(TypeError, match="pad_id must be an id, not None"):
        batch.padded(None)


def test_a_batch_takes_an_index_of_any_integer_type(half):
    batch = half.load("demo-bpe").encode_batch(["|"] * 255 + ["~", "|"])
    assert batch[np.uint8(255)].tolist() == [126]


@pytest.mark.torch
def test_padded_as_torch(half):
    import torch

    ids, mask = half.load("demo-bpe").encode_batch(["~|", "~"]).padded(tensors="pt")
    assert torch.equal(ids, torch.tensor([[126, 124], [126, 0]]))
    assert (mask.tolist(), mask.dtype) == ([[1, 1], [1, 0]], torch.int64)
