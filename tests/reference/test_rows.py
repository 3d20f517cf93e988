"""`encode_batch` with pairs, windows and spans."""

import pickle

import hf_files
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import FRAGMENTS, OPTIONS, WIDE_FRAGMENTS, texts_for
from tracing import columns, traced

from tokenmirror import fast, reference


@pytest.fixture(scope="module")
def bert(half, zoo):
    return half.load(zoo / "bert-uncased")


def rows_of(batch, name):
    return [part.tolist() for part in np.split(getattr(batch, name), batch.offsets[1:-1])]


def test_a_pair_has_the_models_template(bert):
    batch = bert.encode_batch(["Hi there"], pairs=["unaffable!"], spans=True, add_special=True)
    # As tokenizers 0.23 gives them, but for the spans of the separators.
    assert batch.ids.tolist() == [101, 7632, 2045, 102, 14477, 20961, 3468, 999, 102]
    assert batch.type_ids.tolist() == [0, 0, 0, 0, 1, 1, 1, 1, 1]
    assert batch.word_ids.tolist() == [-1, 0, 1, -1, 0, 0, 0, 1, -1]
    assert batch.spans.tolist() == [
        [0, 0], [0, 2], [3, 8], [8, 8], [0, 3], [3, 6], [6, 9], [9, 10], [10, 10],
    ]  # fmt: skip


def test_type_ids_are_padded_like_ids(bert):
    batch = bert.encode_batch(["a", "a"], pairs=["b b", ""])
    assert batch.padded_type_ids().tolist() == [[0, 1, 1], [0, 0, 0]]
    assert batch.padded_type_ids(side="left", length=4).tolist() == [[0, 0, 1, 1], [0, 0, 0, 0]]


def test_with_no_pair_template_each_text_gets_the_single_one(half):
    tokenizer = half.load("demo-spm")
    first, second = (tokenizer.encode(text, add_special=True) for text in ("one", "and two"))
    batch = tokenizer.encode_batch(["one"], pairs=["and two"], add_special=True)
    assert batch.tolist() == [first + second]
    assert batch.type_ids.tolist() == [0] * len(first) + [1] * len(second)


def test_the_longer_of_a_pair_is_cut_first(bert):
    lengths = [(9, 2), (2, 9), (9, 8), (8, 9), (8, 8), (3, 4)]
    texts, pairs = (["a " * n for n in side] for side in zip(*lengths, strict=True))
    batch = bert.encode_batch(texts, pairs=pairs, max_length=10, add_special=True)
    kept = [(row.count(0) - 2, row.count(1) - 1) for row in rows_of(batch, "type_ids")]
    assert kept == [(5, 2), (2, 5), (4, 3), (3, 4), (3, 4), (3, 4)]


def test_windows_overlap_by_the_stride(bert):
    def windows(**options):
        batch = bert.encode_batch(["a b c d e f", "", "g"], max_length=4, **options)
        texts = ["".join(bert.decode(row).split()) for row in batch]
        return list(zip(batch.sources.tolist(), texts, strict=True))

    assert windows() == [(0, "abcd"), (1, ""), (2, "g")]
    assert windows(stride=0) == [(0, "abcd"), (0, "ef"), (1, ""), (2, "g")]
    assert windows(stride=3) == [(0, "abcd"), (0, "bcde"), (0, "cdef"), (1, ""), (2, "g")]


def test_windows_slide_over_the_pair(bert):
    batch = bert.encode_batch(["q r"], pairs=["a b c"], max_length=4, stride=1, spans=True)
    assert [bert.decode(row) for row in batch] == ["q r a b", "q r b c"]
    assert rows_of(batch, "word_ids") == [[0, 1, 0, 1], [0, 1, 1, 2]]
    assert rows_of(batch, "type_ids") == [[0, 0, 1, 1]] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stride": 0}, "stride needs a max_length"),
        ({"max_length": 1}, "max_length is 1, but the template has 2 ids"),
        ({"max_length": 5, "stride": 3}, "less than the 3 ids"),
        ({"max_length": 5, "stride": -1}, "stride must be None or a whole number"),
        ({"max_length": 2.5}, "max_length must be None or a whole number"),
        ({"pairs": ["a", "b"]}, "1 texts, but 2 pairs"),
        ({"pairs": ["a b c"], "max_length": 7, "stride": 1}, "text 0 has 3 ids, which leaves too"),
    ],
)
def test_what_cannot_be_done_is_refused(bert, options, message):
    with pytest.raises(ValueError, match=message):
        bert.encode_batch(["a b c"], add_special=True, **options)


def test_an_empty_batch_has_every_array(bert):
    batch = bert.encode_batch([], pairs=[], max_length=9, stride=1, spans=True, add_special=True)
    assert (len(batch), batch.spans.shape, batch.word_ids.shape) == (0, (0, 2), (0,))
    assert bert.encode_batch([], spans=True).spans.shape == (0, 2)


def test_a_batch_of_only_ids_and_offsets_has_the_other_members():
    batch = reference.Batch(np.array([7, 8], np.uint32), np.array([0, 0, 2]))
    assert set(vars(batch)) == {"ids", "offsets"}  # as in a released pickle
    batch = pickle.loads(pickle.dumps(batch))
    assert (batch.sources.tolist(), batch.type_ids.tolist()) == ([0, 1], [0, 0])
    assert (batch.spans, batch.word_ids, batch.sequence_ids) == (None, None, None)


def test_a_words_spans_depend_on_no_other_word(bert):
    word = "\u0645\u0639\u064b\u0627"  # with a mark that is stripped
    alone = bert.spans(word)
    assert bert.spans(word + " \xe9")[: len(alone)] == alone


def test_a_batch_has_the_spans_of_each_text(any_tokenizer):
    @settings(max_examples=4)
    @given(st.lists(texts_for(any_tokenizer), min_size=1, max_size=3), OPTIONS)
    def check(texts, options):
        batch = any_tokenizer.encode_batch(texts, spans=True, **options)
        assert batch.tolist() == [any_tokenizer.encode(text, **options) for text in texts]
        spans = [list(map(list, any_tokenizer.spans(text, **options))) for text in texts]
        assert rows_of(batch, "spans") == spans
        cut = any_tokenizer.encode_batch(texts, spans=True, max_length=10**30, **options)
        assert columns(cut) == columns(batch)

    check()


@pytest.mark.filterwarnings("error")  # such as that spans are found in Python
@pytest.mark.parametrize("name", [*hf_files.SHAPES, "demo-bpe", "demo-cpm", "demo-spm"])
def test_the_halves_trace_alike(name, tmp_path):
    model = name if name.startswith("demo") else hf_files.save(hf_files.SHAPES[name](), tmp_path)
    slow, quick = reference.load(model), fast.load(model)
    hard = st.text("a é\u0301\u0323\u0344中豈，ﬁ▁\x01\n🦊한\u1161#")

    @settings(max_examples=20, derandomize=True)
    @given(st.lists(st.sampled_from(FRAGMENTS + WIDE_FRAGMENTS)).map("".join) | hard, OPTIONS)
    def check(text, options):
        assert traced(quick, text[:300], **options) == traced(slow, text[:300], **options)

    check()


def test_threads_give_the_same_rows():
    tokenizer, texts = fast.load("demo-spm"), [f"día {n} 中 " * (n % 90) for n in range(1500)]
    one, many = (tokenizer.encode_batch(texts, spans=True, threads=n) for n in (1, 3))
    for name in "ids", "offsets", "spans", "word_ids":
        assert np.array_equal(getattr(one, name), getattr(many, name))


def test_a_model_that_c_cannot_trace_says_so(tmp_path):
    model = hf_files.bpe("ab", [], continuing_subword_prefix="##")
    tokenizer = fast.load(hf_files.save(hf_files.file_of(model), tmp_path))
    with pytest.warns(RuntimeWarning, match="spans, because of its BPE, which has affixes"):
        assert tokenizer.spans("a") == [(0, 1)]


@pytest.mark.torch
@pytest.mark.transformers
@pytest.mark.parametrize("name", ["bert-uncased", "roberta", "xlm-roberta", "falcon", "smollm2"])
def test_rows_and_offsets_are_those_of_tokenizers(half, zoo, name, monkeypatch):
    import tokenizers
    from scenarios import ROOT, TEXTS

    monkeypatch.syspath_prepend(ROOT / "scripts")
    from compare_offsets import differences

    texts = [text[:400] for text in TEXTS.values() if text[:400].isprintable() or text.isascii()]
    texts += ["\x01a ﬁ e\u0301\u0323 a\x04 b\x04é", "a  <mask> [MASK] b ½1"]
    file = zoo / name / "tokenizer.json"
    oracle = tokenizers.Tokenizer.from_file(str(file))
    assert list(differences(half.load(file), oracle, texts)) == []


def test_sequence_ids_tell_the_texts_apart_where_type_ids_do_not(half, zoo):
    roberta, options = half.load(zoo / "roberta"), {"spans": True, "add_special": True}
    batch = roberta.encode_batch(["q", ""], pairs=["a b c", "d"], max_length=7, stride=0, **options)
    assert not batch.type_ids.any()
    assert rows_of(batch, "sequence_ids") == [  # as in tokenizers 0.23, which has None for -1
        [-1, 0, -1, -1, 1, 1, -1], [-1, 0, -1, -1, 1, -1], [-1, -1, -1, 1, -1],
    ]  # fmt: skip
    assert roberta.encode_batch(["a b"], **options).sequence_ids.tolist() == [-1, 0, 0, -1]
    assert roberta.encode_batch(["a"], pairs=["b"]).sequence_ids is None
