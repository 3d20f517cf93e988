"""ExLlamaTokenizer where it has no source to follow: corrected mode, messages, and no torch."""

import copy
import pickle
import sys

import numpy as np
import pytest
from scenarios import DEMOS
from sentencepiece import SentencePieceProcessor
from sentencepiece_models import train

DEMO = DEMOS / "demo-spm" / "tokenizer.model"
LIBRARY = SentencePieceProcessor(model_file=str(DEMO))


@pytest.fixture
def plain(half):
    return half.ExLlamaTokenizer(DEMO, tensors="np")


@pytest.fixture
def corrected(half):
    return half.ExLlamaTokenizer(DEMO, tensors="np", corrected=True)


@pytest.fixture
def like_t5(tmp_path):
    """A model with no BOS and no newline."""
    (tmp_path / "spiece.model").write_bytes(train(pad_id=0, eos_id=1, unk_id=2, bos_id=-1))
    return tmp_path / "spiece.model"


def test_corrected_empty_text_is_int64(corrected):
    ids = corrected.encode("")
    assert (ids.dtype, ids.shape) == (np.int64, (1, 0))


def test_corrected_mask_goes_by_length(half, tmp_path):
    (tmp_path / "m.model").write_bytes(train())
    library = SentencePieceProcessor(model_proto=train())
    texts = ["the 🦊 and the other", "🦊"]
    long, short = library.encode(texts)
    assert 0 in long
    assert 0 in short
    tokenizer = half.ExLlamaTokenizer(tmp_path / "m.model", tensors="np", corrected=True)
    ids, mask = tokenizer.encode(texts, return_mask=True, max_seq_len=30)
    padding = len(long) - len(short)
    assert ids.tolist() == [long, [0] * padding + short]
    assert mask.tolist() == [[True] * 30, [False] * padding + [True] * (30 - padding)]


def test_corrected_list_honours_special_characters(corrected):
    first = [1, *LIBRARY.encode("the"), 2, *LIBRARY.encode(" end")]
    second = [0] * (len(first) - 1) + [2]
    for texts in ["<s>the</s> end", "</s>"], [b"<s>the</s> end", b"</s>"]:
        assert corrected.encode(texts, encode_special_characters=True).tolist() == [first, second]


def test_corrected_newline_is_looked_up(half, models, like_t5):
    def newline(path):
        return half.ExLlamaTokenizer(path, tensors="np", corrected=True).newline_token_id

    path = models / "mistral" / "tokenizer-v3.model"
    assert newline(path) == SentencePieceProcessor(model_file=str(path)).encode("\n")[-1] != 13
    assert newline(like_t5) is None


def test_corrected_never_gives_minus_one(half, like_t5):
    tokenizer = half.ExLlamaTokenizer(like_t5, tensors="np", corrected=True)
    with pytest.raises(ValueError, match="no BOS piece"):
        tokenizer.encode("a", add_bos=True)
    as_text = SentencePieceProcessor(model_file=str(like_t5)).encode("<s>a")
    assert tokenizer.encode("<s>a</s>", encode_special_characters=True).tolist() == [[*as_text, 1]]


def test_corrected_num_tokens_refuses_a_list(corrected):
    with pytest.raises(TypeError, match="one text, not a list"):
        corrected.num_tokens(["a", "b"])


def test_corrected_leaves_the_rest_alone(plain, corrected):
    for text in "the <s>end", ["the end", "a"]:
        ids = corrected.encode(text, add_bos=True, add_eos=True)
        assert ids.tolist() == plain.encode(text, add_bos=True, add_eos=True).tolist()
        assert corrected.decode(ids) == plain.decode(ids)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))])
def test_a_copy_keeps_its_mode_and_needs_no_file(half, like_t5, clone):
    tokenizer = half.ExLlamaTokenizer(like_t5, tensors="np", corrected=True)
    like_t5.unlink()
    twin = clone(tokenizer)
    assert (type(twin), twin.encode("").dtype) == (half.ExLlamaTokenizer, np.int64)
    assert type(twin.tokenizer) is SentencePieceProcessor
    assert twin.encode("the end").tolist() == [twin.tokenizer.encode("the end")]


def test_without_torch_the_default_names_both_ways_out(half, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ImportError, match='install torch, or pass tensors="np"'):
        half.ExLlamaTokenizer(DEMO)
    ids = half.ExLlamaTokenizer(DEMO, tensors="np").encode("the end")
    assert (type(ids), ids.tolist()) == (np.ndarray, [LIBRARY.encode("the end")])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda t: t.encode(["1234", "1"], True, 3), RuntimeError, "has 5 ids.*max_seq_len is 3"),
        (lambda t: t.encode(("a", "b")), TypeError, "a str or a list, not tuple"),
        (lambda t: t.encode(["a", 1]), TypeError, "str or bytes, not int"),
        (lambda t: t.encode("a\ud800"), RuntimeError, "lone surrogate.*position 1"),
        (lambda t: t.decode([5, 700]), IndexError, "700 is out of range"),
        (lambda t: t.decode([5.5]), TypeError, "5.5 is not"),
        (lambda t: t.decode("a"), TypeError, "not str"),
        (lambda t: t.decode([[5], 6]), TypeError, "rows"),
        (lambda t: type(t)(DEMO, tensors="tf"), ValueError, '"pt" or "np"'),
        (lambda t: type(t)("missing.model"), FileNotFoundError, "missing.model"),
        (lambda t: type(t)(DEMO.parent), RuntimeError, "demo-spm.*directory"),
    ],
)
def test_a_wrong_argument_is_named(plain, call, error, message):
    with pytest.raises(error, match=message):
        call(plain)
