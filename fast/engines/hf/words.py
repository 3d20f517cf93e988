"""The fields of a `tm_words`: csrc/hf.h. The vocabulary's pieces have the first numbers."""

import re
from array import array
from collections.abc import Mapping, Sequence
from typing import Any

from ....reference.algorithms.byte_alphabet import ALPHABET, spell
from ....reference.engines.hf import HfModel
from ....reference.engines.hf_words import Bpe, Merges, Unigrams, WordPieces
from ....reference.engines.sentencepiece import BYTE_PIECES
from ...core import ffi, lib, strings, uint32s
from ...segmenter import utf8_strings
from ..byte_bpe import alphabet_bytes
from ..wordpiece import wordpiece_fields

Fields = dict[str, Any]
NO_PIECE = 2**32 - 1
NO_BYTE = re.compile(f"[^{re.escape(ALPHABET)}]")


def word_fields(model: HfModel, pieces: Sequence[str], numbers: Mapping[str, int]) -> Fields:
    """`numbers` has the vocabulary's pieces only."""
    words, known = model.words, pieces[: len(numbers)]
    unknown = NO_PIECE if words.unknown is None else numbers[words.unknown]
    match words:
        case WordPieces(_, _, prefix, longest_word):
            fields = wordpiece_fields(words.wordpiece, prefix, known, len(pieces), longest_word)
            return {"kind": lib.TM_WORDPIECE, "unknown": unknown, "wordpiece": fields}
        case Unigrams(_, scores, _, byte_fallback):
            return _vocabulary(range(len(known))) | {
                "kind": lib.TM_WORD_UNIGRAM,
                "unknown": unknown,
                "bpe": _on_characters(known, BYTE_PIECES if byte_fallback else (), numbers),
                "scores": ffi.from_buffer("double[]", array("d", scores)),
                "unknown_score": words.unknown_score,
            }
    if words.byte_level:
        fields = _on_bytes(model, words, pieces, numbers)
    else:
        bpe = _on_characters(known, words.byte_pieces, numbers)
        fields = _vocabulary(range(len(known))) | {"kind": lib.TM_CHARACTER_BPE, "bpe": bpe}
    fields["bpe"] |= _merges(words, numbers)
    return fields | {
        "unknown": unknown,
        "fuse_unknown": words.fuse_unknown,
        "ignore_merges": words.ignore_merges,
    }


def _vocabulary(numbers: Sequence[int]) -> Fields:
    return {"vocabulary": uint32s(numbers), "vocabulary_size": len(numbers)}


def _on_characters(
    pieces: Sequence[str], byte_pieces: Sequence[str], numbers: Mapping[str, int]
) -> Fields:
    fallback = uint32s(numbers.get(piece, NO_PIECE) for piece in byte_pieces)
    return {"pieces": utf8_strings(pieces), "byte_pieces": fallback if byte_pieces else ffi.NULL}


def _on_bytes(
    model: HfModel, bpe: Bpe, pieces: Sequence[str], numbers: Mapping[str, int]
) -> Fields:
    spelled = list(pieces[: len(numbers)])
    spelled += (spell(model.printed[model.added[p]].encode()) for p in pieces[len(numbers) :])
    data, by_hand = alphabet_bytes(joined := "".join(spelled)), []
    if len(data) < len(joined):
        by_hand = [number for number, piece in enumerate(spelled) if NO_BYTE.search(piece)]
        for number in by_hand:
            spelled[number] = spell(bpe.bytes_of(spelled[number]))
        data = alphabet_bytes("".join(spelled))

    # A piece must be there for every byte. Where one is left out, which piece does not matter.
    stand_in = 0 if bpe.unknown is None else numbers[bpe.unknown]
    byte_pieces = uint32s(numbers.get(byte, stand_in) for byte in ALPHABET)
    fields: Fields = {
        "kind": lib.TM_BYTE_BPE,
        "bpe": {"pieces": strings(data, map(len, spelled)), "byte_pieces": byte_pieces},
    }
    if bpe.unknown is None and not bpe.has_every_byte:
        fields["left_out"] = ffi.new("uint8_t[]", [byte not in numbers for byte in ALPHABET])
    if bpe.ignore_merges:
        fields |= _vocabulary([*by_hand, *sorted(set(range(len(numbers))) - set(by_hand))])
    return fields


def _merges(bpe: Bpe, numbers: Mapping[str, int]) -> Fields:
    merges = bpe.merges
    if len(set(merges.results)) < len(merges.results):  # then a pair may be there twice
        last_first = dict.fromkeys(zip(*map(reversed, merges), strict=True))
        merges = Merges(*zip(*reversed(last_first), strict=True))
    if numbers is not bpe.vocab:
        number_of = {id_: numbers[piece] for piece, id_ in bpe.vocab.items()}
        merges = Merges(*([number_of[id_] for id_ in ids] for ids in merges))
    columns = {name: uint32s(ids) for name, ids in merges._asdict().items()}
    return columns | {"merge_count": len(merges.results), "singly": True}
