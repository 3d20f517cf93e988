"""Byte-level BPE in C: csrc/byte_bpe.c."""

import codecs
from collections.abc import Mapping, Sequence
from itertools import chain
from operator import concat, itemgetter
from typing import Any

from ...reference.algorithms.byte_alphabet import ALPHABET, BYTE_OF, unspell
from ...reference.engines.byte_bpe import ByteBpeModel
from ...reference.fork_safety import lazy
from ..core import lib, new_handle, strings, uint32s
from ..unicode_classes import class_table
from .base import CEngine, counts_up


class CByteBpeEngine(CEngine):
    def __init__(self, model: ByteBpeModel) -> None:
        self.model = model
        merges = sorted(model.ranks, key=model.ranks.__getitem__)
        lefts, rights = (list(map(itemgetter(side), merges)) for side in (0, 1))
        named = {
            "byte_pieces": ALPHABET,
            "lefts": lefts,
            "rights": rights,
            "results": list(map(concat, lefts, rights)),
            "whole_words": _possible_whole_words(model),
        }
        pieces = tuple(sorted(model.vocab, key=model.vocab.__getitem__))
        ids = tuple(sorted(model.vocab.values()))
        try:
            numbered = _numbered(named, model.vocab if counts_up(ids) else _numbers(pieces))
        except KeyError:  # some piece has no id
            pieces += tuple(sorted(set(chain(*named.values())).difference(model.vocab)))
            numbered = _numbered(named, _numbers(pieces))
        if model.unknown_id is not None:
            ids += (model.unknown_id,) * (len(pieces) - len(ids))

        fields = numbered | {
            "pieces": _piece_bytes(model, pieces),
            "merge_count": len(merges),
            "whole_word_count": len(named["whole_words"]),
            "classes": class_table(model.pattern),
            "latin1": model.encoding == "latin-1",
        }
        self._classes = fields["classes"]  # which C borrows
        handle = new_handle(lib.tm_byte_bpe_new, "tm_byte_bpe_model", fields)
        super().__init__(handle, lib.TM_LATIN1 if fields["latin1"] else lib.TM_UTF8, pieces, ids)

    def _check(self, text: str) -> None:
        self.model.check(text)

    @lazy
    def _number_of_id(self) -> Mapping[int, int]:
        number_of = _numbers(self._pieces)
        return {id_: number_of[piece] for id_, piece in self.model.piece_of.items()}


def _numbers(pieces: Sequence[str]) -> Mapping[str, int]:
    return dict(zip(pieces, range(len(pieces)), strict=True))


def _numbered(named: Mapping[str, Sequence[str]], numbers: Mapping[str, int]) -> dict[str, Any]:
    return {name: uint32s(map(numbers.__getitem__, pieces)) for name, pieces in named.items()}


def _possible_whole_words(model: ByteBpeModel) -> list[str]:
    """Leave out those that the pattern would split, since having any costs C a shortcut."""
    spelled = [word for word in model.whole_words if set(word) <= BYTE_OF.keys()]
    is_word = model.pattern.compiled.fullmatch
    possible = [w for w in spelled if is_word(unspell(w).decode(model.encoding, "replace"))]
    return sorted(possible, key=lambda word: (len(word), unspell(word)))


def alphabet_bytes(spelled: str) -> bytes:
    """Return the bytes that the characters stand for, less the characters outside the alphabet."""
    # The codec has a quick path, for tables that start with U+0000.
    table = codecs.charmap_build("\0" + ALPHABET[1:])
    with_nul = spelled.replace("\0", "").replace(ALPHABET[0], "\0")
    return codecs.charmap_encode(with_nul, "ignore", table)[0]


def _piece_bytes(model: ByteBpeModel, pieces: Sequence[str]) -> dict[str, Any]:
    # All at once is a hundred times quicker, and right if every piece is in the alphabet.
    spelled = "".join(pieces)
    joined = alphabet_bytes(spelled)
    if len(joined) == len(spelled) and not model.own_text:
        return strings(joined, map(len, pieces))
    each = list(map(model.bytes_of, pieces))
    return strings(b"".join(each), map(len, each))
