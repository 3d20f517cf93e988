"""The tables of WordPiece in C: csrc/wordpiece.c."""

from collections.abc import Sequence
from math import floor
from typing import Any

from ...reference.algorithms.wordpiece import WordPiece
from ..segmenter import utf8_strings

LONGEST_TEXT = 2**32


def wordpiece_fields(
    wordpiece: WordPiece, prefix: str, pieces: Sequence[str], unknown: int, longest_word: float
) -> dict[str, Any]:
    """Return the fields of a `tm_wordpiece_model`. `pieces` is the vocabulary, by number."""
    spell = wordpiece.continued

    def stretch_spelled_as(piece: str) -> str:
        if piece.startswith(prefix) and spell(piece[len(prefix) :]) == piece:
            return piece[len(prefix) :]
        return piece if spell(piece) == piece else ""

    return {
        "starting": utf8_strings(pieces),
        "continuing": utf8_strings(list(map(stretch_spelled_as, pieces))),
        "unknown": unknown,
        "longest_word": floor(max(-1, min(LONGEST_TEXT, longest_word))),
    }
