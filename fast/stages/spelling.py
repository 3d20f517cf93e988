"""How the text that reaches a model in C spells its pieces, after the stages that were fused."""

import codecs
from collections.abc import Collection
from enum import Enum, auto

from ...reference.algorithms.byte_alphabet import ALPHABET, not_in_alphabet
from ..core import strings, utf8_strings


class Spelling(Enum):
    PLAIN = auto()
    BYTES = auto()
    """`ByteLevel` has not run, so a piece is the bytes that it stands for."""
    LATIN1 = auto()
    """The same, where each of those bytes is a character of the text."""
    SHORT_MARKS = auto()
    """A plain space stands for `▁`. csrc/normalizers/sentencepiece.h says why."""

    def table(self, pieces: Collection[str]) -> bytes:
        """Return a table of strings. A piece that no text can match is empty."""
        if self in (Spelling.PLAIN, Spelling.SHORT_MARKS):
            return utf8_strings(pieces, short_marks=self is Spelling.SHORT_MARKS)
        if by_hand := set(not_in_alphabet(pieces)):
            pieces = ["" if piece in by_hand else piece for piece in pieces]
        if self is Spelling.LATIN1:
            to_latin1 = str.maketrans(ALPHABET, bytes(range(256)).decode("latin-1"))
            return utf8_strings(piece.translate(to_latin1) for piece in pieces)
        return strings(alphabet_bytes("".join(pieces)), map(len, pieces))


def alphabet_bytes(spelled: str) -> bytes:
    """Like `unspell` for text in the alphabet, but quick enough for a whole vocabulary."""
    # The codec has a quick path, for tables that start with U+0000.
    table = codecs.charmap_build("\0" + ALPHABET[1:])
    return codecs.charmap_encode(spelled.replace(ALPHABET[0], "\0"), "strict", table)[0]
