"""The arguments of `Encoding`, checked as tiktoken's native half checks them, as a Pipeline."""

import codecs
from array import array
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from ...algorithms.byte_alphabet import ALPHABET
from ...formats.folder.settings import LARGEST_ID
from ...formats.tiktoken.ranks import LONGEST_TOKEN, ranked_pipeline
from ...pipeline import Entry, Pipeline


class Ranks(NamedTuple):
    pipeline: Pipeline
    """It takes all text as ordinary, but decodes the special tokens too."""
    stand_ins: Mapping[int, int]
    """The byte for each made-up id. In tiktoken a byte that has no rank can still take part in a
    merge, so here it needs an id until it has merged."""


def read_ranks(pattern: str, ranks: Mapping[bytes, int], special: Mapping[str, int]) -> Ranks:
    _check(pattern, ranks, special)
    vocab = {codecs.charmap_decode(token, None, ALPHABET)[0]: id_ for token, id_ in ranks.items()}
    used = set(ranks.values())
    if len(used) < len(ranks):
        raise ValueError("two of the mergeable_ranks are the same")
    printed = {id_: token.encode() for token, id_ in special.items() if id_ not in used}
    if "" in vocab:
        printed[vocab.pop("")] = b""
    unused = (id_ for id_ in count() if id_ not in used and id_ not in printed)
    lacking = (byte for byte in range(256) if ALPHABET[byte] not in vocab)
    stand_ins = {id_: byte for byte, id_ in zip(lacking, unused, strict=False)}
    vocab |= {ALPHABET[byte]: id_ for id_, byte in stand_ins.items()}
    pipeline = ranked_pipeline(vocab, pattern, {}, bos=None, eos_id=None)
    reserved = tuple(Entry(f"<special {id_}>", id_) for id_ in printed)
    return Ranks(replace(pipeline, printed=printed, reserved=reserved), stand_ins)


def _check(pattern: str, ranks: Mapping[bytes, int], special: Mapping[str, int]) -> None:
    if not isinstance(pattern, str):
        raise TypeError(f"pat_str must be a str, not {type(pattern).__name__}")
    for name, table, key_type in (
        ("mergeable_ranks", ranks, bytes),
        ("special_tokens", special, str),
    ):
        if not all(issubclass(each, key_type) for each in set(map(type, table))):
            raise TypeError(f"each key of {name} must be {key_type.__name__}")
        if max(array("I", table.values()), default=0) > LARGEST_ID:  # which refuses all but ids
            raise ValueError(f"{name} has an id of over {LARGEST_ID}")
    if max(map(len, ranks)) > LONGEST_TOKEN:
        raise ValueError(f"mergeable_ranks has a token of over {LONGEST_TOKEN} bytes")
