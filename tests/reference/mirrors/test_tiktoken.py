"""The mirror of tiktoken against tiktoken, on made-up ranks."""

import copy
import importlib
import inspect
import pickle
import random
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from outcomes import outcome
from rank_files import PATTERN, demo_ranks
from strategies import FRAGMENTS, WIDE_FRAGMENTS

from tokenmirror.reference.mirrors.tiktoken import by_name
from tokenmirror.reference.pipeline.pre_tokenizers import patterns

STORED = Path(__file__).parents[2] / "stored" / "encoding-format-1.pickle"
SPECIAL = {"<|endoftext|>": 700, "<|x=y|>": 702, "é|": 703, "<same as a rank>": 300}
PATTERNS = PATTERN, patterns.TIKTOKEN_CL100K.source, r"[a-z]+|\s"
PARTS = [*FRAGMENTS, *WIDE_FRAGMENTS, *SPECIAL, "\ud83d", "\udc4d", "<|x"]

texts = st.lists(st.sampled_from(PARTS), max_size=8).map("".join)
spellings = st.just("all") | st.sets(st.sampled_from([*SPECIAL, "ing"]))
options = st.fixed_dictionaries(
    {}, optional={"allowed_special": spellings, "disallowed_special": spellings | st.just(())}
)


@pytest.fixture(scope="module")
def tiktoken():
    return importlib.import_module("tiktoken")


@pytest.fixture
def mirror(half):
    return importlib.import_module(f"{half.__name__}.tiktoken")


def arguments(**changes):
    return {
        "pat_str": PATTERN,
        "mergeable_ranks": demo_ranks(),
        "special_tokens": SPECIAL,
    } | changes


def check_same(pair, method, *given, **options):
    def call(encoding):
        result = getattr(encoding, method)(*given, **options)
        # tiktoken gives completions in the order of a hash table.
        return (result[0], sorted(result[1])) if method == "encode_with_unstable" else result

    ours, theirs = (outcome(lambda each=each: call(each)) for each in pair)
    assert ours == theirs, (method, given, options)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_encoding(pattern, mirror, tiktoken, monkeypatch):
    pair = [each.Encoding("x", **arguments(pat_str=pattern)) for each in (mirror, tiktoken)]

    @settings(max_examples=30)
    @given(texts, options, st.integers(0, 20))
    def check(text, options, cut):
        for method in "encode", "encode_to_numpy", "encode_with_unstable":
            check_same(pair, method, text, **options)
        check_same(pair, "encode_batch", [text, "", text[::-1]], **options)
        check_same(pair, "encode_ordinary", text)
        check_same(pair, "encode_single_token", text)
        check_same(pair, "_encode_bytes", text.encode(errors="surrogatepass")[:cut])

    check()
    monkeypatch.setattr("tokenmirror.reference.mirrors.tiktoken.encoding.WORTH_THREADS", 9)
    for text in "a<|endoftext|>", "a\ud83d\udc4d", "a":
        check_same(pair, "encode_ordinary_batch", [text, "so on " * 2], num_threads=2)
        check_same(pair, "encode_batch", [text, "so on " * 2], allowed_special="all")


def test_decoding(mirror, tiktoken):
    pair = [each.Encoding("x", **arguments()) for each in (mirror, tiktoken)]
    chance = random.Random(0)
    for _ in range(150):
        ids = chance.choices([*range(654), *SPECIAL.values()], k=chance.randrange(5))
        ids += chance.choice(
            [[]] * 9 + [[701], [-1], [2**32], [1.0], [True], [np.int64(70)], ["a"]]
        )
        given = chance.choice([list, list, tuple])(ids)
        for method in "decode", "decode_bytes", "decode_tokens_bytes", "decode_with_offsets":
            check_same(pair, method, given)
        errors = chance.choice(["strict", "ignore", "replace", "backslashreplace"])
        check_same(pair, "decode_batch", [given, []], errors=errors)
        check_same(pair, "decode_bytes_batch", [given])
    for given in np.array([70, 300]), b"ab", "ab", {70}, iter([70]), 70, None:
        check_same(pair, "decode", given)


def test_other_members_and_bad_arguments(mirror, tiktoken):
    pair = ours, theirs = [each.Encoding("x", **arguments()) for each in (mirror, tiktoken)]
    for name in (name for name in dir(theirs) if not name.startswith("_")):
        one, two = getattr(ours, name), getattr(theirs, name)
        if callable(two):
            shapes = (
                [(p.name, p.kind) for p in inspect.signature(m).parameters.values()]
                for m in (one, two)
            )
            assert next(shapes) == next(shapes)
        else:
            assert one == two
    check_same(pair, "__repr__")
    check_same(pair, "token_byte_values")
    for token in 700, 300, 701, 1.0:
        check_same(pair, "is_special_token", token)
    for text in None, b"a", 5:
        check_same(pair, "encode", text)
        check_same(pair, "encode_ordinary", text)
    check_same(pair, "encode", "a", allowed_special=["<|x=y|>"])
    check_same(pair, "encode_batch", ["a"], num_threads=0)
    with pytest.raises(ValueError, match=r"disallowed special token '<\|x=y\|>'"):
        ours.encode("a<|x=y|><|endoftext|>")


@pytest.mark.parametrize(
    "changes",
    [
        {"explicit_n_vocab": 5},
        {"mergeable_ranks": {}},
        {"mergeable_ranks": {"a": 0}},
        {"mergeable_ranks": {b"a": -1}},
        {"special_tokens": {b"a": 900}},
        {"pat_str": "(a"},
        {"pat_str": None},
    ],
)
def test_the_constructor_refuses_as_tiktoken_does(changes, mirror, tiktoken):
    found = [
        outcome(lambda m=m: m.Encoding("x", **arguments(**changes))) for m in (mirror, tiktoken)
    ]
    assert found[0] == found[1]


def test_where_tiktoken_panics_the_cause_is_named(mirror, tiktoken):
    few = arguments(mergeable_ranks={b"a": 0, b"ab": 2}, special_tokens={})
    pair = [each.Encoding("x", **few) for each in (mirror, tiktoken)]
    check_same(pair, "encode", "aba")
    check_same(pair, "decode", [1])
    with pytest.raises(ValueError, match="lacks the byte 0x62"):
        pair[0].encode("abb")
    with pytest.raises(ValueError, match="are the same"):
        mirror.Encoding("x", **arguments(mergeable_ranks={b"a": 0, b"b": 0}))


def test_names_come_from_tiktokens_registry(mirror, tiktoken, monkeypatch):
    tiktoken.list_encoding_names()
    monkeypatch.setattr(by_name, "_MADE", {})
    monkeypatch.setattr(tiktoken.registry, "ENCODINGS", {})
    constructors = tiktoken.registry.ENCODING_CONSTRUCTORS
    monkeypatch.setitem(constructors, "made-up", lambda: arguments(name="made-up"))
    monkeypatch.setitem(tiktoken.model.MODEL_TO_ENCODING, "a-model", "made-up")
    ours = mirror.encoding_for_model("a-model")
    assert type(ours) is mirror.core.Encoding
    assert ours is mirror.get_encoding("made-up")
    assert mirror.list_encoding_names() == tiktoken.list_encoding_names()
    assert len(stored := pickle.dumps(ours)) < 200
    assert pickle.loads(stored).encode("so on") == tiktoken.get_encoding("made-up").encode("so on")
    tiktoken.registry.ENCODINGS["put in"] = tiktoken.Encoding("put in", **arguments())
    assert mirror.get_encoding("put in").encode("so on") == ours.encode("so on")
    for bad in "unknown", None, []:
        check_same((mirror, tiktoken), "get_encoding", bad)
    check_same((mirror, tiktoken), "encoding_for_model", "unknown")


def test_only_names_need_tiktoken(mirror, monkeypatch):
    monkeypatch.setitem(sys.modules, "tiktoken", None)
    assert mirror.Encoding("x", **arguments()).encode("a") == [97]
    with pytest.raises(ImportError, match="extra `tiktoken`"):
        mirror.get_encoding("gpt2")


def test_pickles_and_copies(mirror, tiktoken):
    """The stored one is `pickle.dumps` of `fast`'s. Never write it again."""
    ours, theirs = (each.Encoding("x", **arguments()) for each in (mirror, tiktoken))
    for twin in (
        pickle.loads(pickle.dumps(ours)),
        copy.deepcopy(ours),
        pickle.loads(STORED.read_bytes()),
    ):
        check_same((twin, theirs), "encode", "Hello, world<|x=y|>", allowed_special="all")
