"""Byte-level BPE in C: csrc/byte_bpe.c."""

import codecs
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from operator import concat, itemgetter
from typing import Any

from ...reference.algorithms.byte_alphabet import ALPHABET, BYTE_OF, unspell
from ...reference.engines import Ids
from ...reference.engines.byte_bpe import ByteBpeModel
from ..core import lib, new_handle, strings, uint32s
from ..unicode_classes import class_table
from .base import CEngine


class CByteBpeEngine(CEngine):
    def __init__(self, model: ByteBpeModel) -> None:
        self.model = model
        merges = sorted(model.ranks, key=model.ranks.__getitem__)
        lefts, rights = (list(map(itemgetter(side), merges)) for side in (0, 1))
        results = list(map(concat, lefts, rights))
        whole_words = _possible_whole_words(model)

        with_id = sorted(model.vocab, key=model.vocab.__getitem__)
        needed = set(chain(ALPHABET, lefts, rights, results, whole_words))
        pieces = (*with_id, *sorted(needed.difference(model.vocab)))
        ids = tuple(map(model.vocab.__getitem__, with_id))
        if model.unknown_id is not None:
            ids += (model.unknown_id,) * (len(pieces) - len(ids))
        number_of = dict(zip(pieces, range(len(pieces)), strict=True)).__getitem__

        fields = {
            "pieces": _piece_bytes(model, pieces),
            "byte_pieces": uint32s(map(number_of, ALPHABET)),
            "merge_count": len(merges),
            "lefts": uint32s(map(number_of, lefts)),
            "rights": uint32s(map(number_of, rights)),
            "results": uint32s(map(number_of, results)),
            "whole_word_count": len(whole_words),
            "whole_words": uint32s(map(number_of, whole_words)),
            "classes": class_table(model.pattern),
            "latin1": model.encoding == "latin-1",
        }
        self._classes = fields["classes"]  # which C borrows
        handle = new_handle(lib.tm_byte_bpe_new, "tm_byte_bpe_model", fields)
        super().__init__(handle, lib.TM_LATIN1 if fields["latin1"] else lib.TM_UTF8, pieces, ids)

    def _explain(self, text: str) -> None:
        self.model.check(text)
        if len(self._ids) < len(self._pieces):
            for piece in self.pieces(text):
                self.model.id_of(piece)

    def _known_numbers(self, ids: Ids) -> list[int]:
        return [self._number_of_id[id_] for id_ in self.model.known_ids(ids)]

    @cached_property
    def _number_of_id(self) -> Mapping[int, int]:
        number_of = {piece: number for number, piece in enumerate(self._pieces)}
        return {id_: number_of[piece] for id_, piece in self.model.piece_of.items()}


def _possible_whole_words(model: ByteBpeModel) -> list[str]:
    """Leave out those that the pattern would split, since having any costs C a shortcut."""
    spelled = [word for word in model.whole_words if set(word) <= BYTE_OF.keys()]
    is_word = model.pattern.compiled.fullmatch
    possible = [w for w in spelled if is_word(unspell(w).decode(model.encoding, "replace"))]
    return sorted(possible, key=lambda word: (len(word), unspell(word)))


def _piece_bytes(model: ByteBpeModel, pieces: Sequence[str]) -> dict[str, Any]:
    # All at once is a hundred times quicker, and right if every piece is in the alphabet.
    spelled = "".join(pieces)
    joined, _ = codecs.charmap_encode(spelled, "ignore", codecs.charmap_build(ALPHABET))
    if len(joined) == len(spelled) and not model.own_text:
        return strings(joined, map(len, pieces))
    each = list(map(model.bytes_of, pieces))
    return strings(b"".join(each), map(len, each))
