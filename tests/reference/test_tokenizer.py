"""`load` and `Tokenizer`, for every demo model."""

import copy
import inspect
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scenarios import DEMOS

from tokenmirror import fast, reference

TEXTS = ["Hello, world", "", "你好，世界。 the end", "a\n\nb"]


@pytest.fixture(scope="module", params=sorted(path.name for path in DEMOS.iterdir()))
def tokenizer(half, request):
    return half.load(request.param)


def test_both_halves_have_the_same_names_and_signatures():
    assert fast.__all__ == reference.__all__
    for name in fast.__all__:
        twins = getattr(fast, name), getattr(reference, name)
        assert list(inspect.signature(twins[0]).parameters.values()) == list(
            inspect.signature(twins[1]).parameters.values()
        )


def test_gpt2_is_described_as_published(half, models):
    tokenizer = half.load(models / "gpt2", kind="byte-bpe")
    assert (tokenizer.vocab_size, tokenizer.eos_id) == (50257, 50256)
    assert tokenizer.special_ids == {50256}
    assert tokenizer.encode("Hello, world", add_special=True) == [15496, 11, 995]
    assert tokenizer.encode("a<|endoftext|>", parse_special=True) == [64, 50256]
    assert 50256 not in tokenizer.encode("a<|endoftext|>")


@pytest.mark.parametrize("parse_special", [False, True])
@pytest.mark.parametrize("add_special", [False, True])
def test_batch_pieces_and_count_agree_with_encode(tokenizer, parse_special, add_special):
    options = {"parse_special": parse_special, "add_special": add_special}
    special = min(tokenizer.special_tokens)
    texts = [*TEXTS, special, f"a{special}{special} b"]
    rows = [tokenizer.encode(text, **options) for text in texts]
    batch = tokenizer.encode_batch(iter(texts), **options)
    assert batch.tolist() == [row.tolist() for row in batch] == rows
    assert (batch.ids.dtype, batch.offsets.dtype, len(batch)) == (np.uint32, np.int64, len(texts))
    assert [tokenizer.count(text, **options) for text in texts] == list(map(len, rows))
    assert [len(tokenizer.pieces(text, **options)) for text in texts] == list(map(len, rows))
    assert (tokenizer.special_tokens[special] in rows[-1]) or not parse_special


def test_an_empty_batch(tokenizer):
    batch = tokenizer.encode_batch([])
    assert (batch.ids.tolist(), batch.offsets.tolist(), batch.tolist()) == ([], [0], [])


def test_decode_takes_any_container(tokenizer):
    ids = tokenizer.encode("the end")
    strided = np.repeat(np.array(ids, np.uint32), 2)[::2]
    for given in ids, tuple(ids), iter(ids), np.array(ids), np.array(ids, np.uint16), strided:
        assert tokenizer.decode(given) == tokenizer.decode(ids) != ""


@pytest.mark.torch
def test_decode_takes_a_tensor(tokenizer):
    import torch

    ids = tokenizer.encode("the end")
    assert tokenizer.decode(torch.tensor(ids)) == tokenizer.decode(ids) != ""


@pytest.mark.parametrize("container", [list, np.array])
@pytest.mark.parametrize("id_", [-1, 10**6, 2**32 + 5])
def test_an_unknown_id_is_named(tokenizer, container, id_):
    with pytest.raises(ValueError, match=str(id_)):
        tokenizer.decode(container([5, id_]))


def test_broken_utf8_gives_the_replacement_character(half):
    tokenizer = half.load("demo-bpe")
    assert tokenizer.decode(tokenizer.encode("🦊")[:2]) == "\ufffd"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda t: t.encode(None), TypeError, "must be a str, not NoneType"),
        (lambda t: t.encode_batch("abc"), TypeError, "list of texts"),
        (lambda t: t.encode_batch(["a", 7]), TypeError, "must be a str, not int"),
        (lambda t: t.encode_batch(["a"], threads=0), ValueError, "threads"),
        (lambda t: t.encode_batch(["a"])[1], IndexError, "no text 1"),
        (lambda t: t.decode([[5]]), TypeError, "one dimension"),
        (lambda t: t.decode("5"), TypeError, "not str"),
    ],
)
def test_a_wrong_argument_is_named(tokenizer, call, error, message):
    with pytest.raises(error, match=message):
        call(tokenizer)


def test_what_cannot_be_loaded_lists_the_choices(half, tmp_path):
    with pytest.raises(ValueError, match=r"byte-bpe needs vocab\.json with merges\.txt"):
        half.load(tmp_path)
    with pytest.raises(ValueError, match=r"the kinds are .*byte-bpe"):
        half.load("demo-bpe", kind="bpe")
    with pytest.raises(FileNotFoundError, match=r"or a demo \(demo-bpe"):
        half.load(tmp_path / "missing")


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))]
)
def test_a_copy_encodes_alike(tokenizer, clone):
    twin = clone(tokenizer)
    assert type(twin) is type(tokenizer)
    assert twin.encode_batch(TEXTS).tolist() == tokenizer.encode_batch(TEXTS).tolist()


def test_a_pickle_from_a_later_release_asks_for_an_upgrade(tokenizer):
    with pytest.raises(ValueError, match="upgrade tokenmirror"):
        copy.copy(tokenizer).__setstate__(tokenizer.__getstate__() | {"format": 99})


def test_threads_share_one_tokenizer(tokenizer):
    texts = [f"Hello {n} times, 世界 number{n * n}. " * 50 for n in range(64)]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(tokenizer.encode, texts))
    assert together == list(map(copy.deepcopy(tokenizer).encode, texts))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_encodes_after_threaded_use():
    tokenizer, texts = fast.load("demo-bpe"), ["Hello, world. " * 300] * 200
    expected = tokenizer.encode_batch(texts, threads=2).tolist()

    def encode_again():
        assert tokenizer.encode_batch(texts, threads=2).tolist() == expected

    child = multiprocessing.get_context("fork").Process(target=encode_again)
    child.start()
    child.join(60)
    assert child.exitcode == 0


class Frame:
    """Like a DataFrame, it gives its columns' names when it is iterated."""

    columns = ("text",)

    def __iter__(self):
        return iter(self.columns)


def test_a_table_is_not_taken_for_its_keys(tokenizer):
    with pytest.raises(TypeError, match="give it one column"):
        tokenizer.encode_batch(Frame())


def test_a_subclass_of_str_counts_by_its_characters(tokenizer):
    class Odd(str):
        def encode(self, *_, **__):
            return b"other"

        __iter__ = __getitem__ = replace = encode

    for text in "the end", "the end " * 500:
        assert tokenizer.encode(Odd(text)) == tokenizer.encode(text)
        assert tokenizer.encode_batch([Odd(text)]).tolist() == [tokenizer.encode(text)]
    assert tokenizer.spans(Odd("the end")) == tokenizer.spans("the end")


@pytest.mark.parametrize("container", [list, tuple, np.array])
def test_a_mask_is_not_taken_for_ids(tokenizer, container):
    with pytest.raises(TypeError, match="not bool"):
        tokenizer.decode(container([True, False]))
    with pytest.raises(TypeError, match="not bool"):
        tokenizer.stream_decoder().push(container([True])[0])


@pytest.mark.parametrize("tokens", [{"<|endoftext|>"}, ["<|endoftext|>"]])
def test_a_set_for_parse_special_does_not_pass_unnoticed(half, tokens, tmp_path):
    tok, text = half.load("demo-bpe"), tmp_path / "in"
    text.write_text("a")
    for call, *arguments in (
        *((method, "a") for method in (tok.encode, tok.pieces, tok.count, tok.spans)),
        (tok.encode_batch, ["a"]),
        (tok.truncate, "a", 1),
        (half.explain, tok, "a"),
        (half.tokenize_files, tok, text, tmp_path / "out"),
    ):
        with pytest.warns(UserWarning, match="every special token is parsed") as caught:
            call(*arguments, parse_special=tokens)
        assert [warning.filename for warning in caught] == [__file__]
