"""The list that `encode` returns, which C fills in one of two ways, by Python's version."""

import sys

import pytest

from tokenmirror import fast, reference
from tokenmirror.fast.engine import _encode

TEXT = "Hello, world. " * 40


class OtherTuple(tuple):
    """C does not trust its layout, just as it does not trust that of a later Python's tuple."""


def encode_with(labels):
    engine = fast.load("demo-bpe")._engine
    return _encode(engine._program.handle, engine._encoding, TEXT, False, False, labels)


@pytest.mark.parametrize("container", [tuple, OtherTuple])
def test_each_item_is_its_label_and_holds_one_reference(container):
    tokenizer = reference.load("demo-bpe")
    ids = tokenizer.encode(TEXT)
    labels = container(object() for _ in range(tokenizer.vocab_size))
    label = labels[ids[0]]
    before = sys.getrefcount(label)
    found = encode_with(labels)
    assert found == [labels[id_] for id_ in ids]
    assert sys.getrefcount(label) == before + ids.count(ids[0])


@pytest.mark.parametrize("container", [tuple, OtherTuple])
@pytest.mark.parametrize("rest", [[], [None] * 1000], ids=["too few", "None"])
def test_a_piece_with_no_label_is_refused_and_nothing_leaks(container, rest):
    first = reference.load("demo-bpe").encode(TEXT)[0]
    label = object()
    labels = container([label] * (first + 1) + rest)
    before = sys.getrefcount(label)
    with pytest.raises(LookupError, match="a piece has no id"):
        encode_with(labels)
    assert sys.getrefcount(label) == before
