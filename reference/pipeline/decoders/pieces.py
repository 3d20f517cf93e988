"""The decoders that respell each piece by itself.

>>> from .base import Chain
>>> stream = Chain([JoinWordPieces("##", cleanup=True)])
>>> "".join(map(stream.push, ["un", "##able", ",", "he", "said"]))
'unable, he said'
"""

import re
from collections.abc import Container
from dataclasses import dataclass

from ...algorithms.byte_alphabet import unspell
from ..normalizers import Normalizer, Replace
from .base import EachPiece, Fragment

BYTE_PIECE = re.compile(r"<0x([+0-9A-Fa-f][0-9A-Fa-f])>")
CLEANUP = (
    *((f" {mark}", mark) for mark in ".?!,"),
    (" ' ", "'"),
    (" n't", "n't"),
    (" 'm", "'m"),
    (" do not", " don't"),
    *((f" {ending}", ending) for ending in ("'s", "'ve", "'re")),
)


def clean_up(piece: str) -> str:
    for old, new in CLEANUP:
        piece = piece.replace(old, new)
    return piece


@dataclass(frozen=True)
class FromByteLevel(EachPiece):
    """Undoes the pre-tokenizer `ByteLevel`."""

    def respell(self, piece: str, at_start: bool) -> bytes:
        return unspell(piece)


@dataclass(frozen=True)
class ByteFallback(EachPiece):
    """A piece such as `<0xC3>` becomes that byte."""

    def respell(self, piece: str, at_start: bool) -> Fragment:
        byte = BYTE_PIECE.fullmatch(piece)
        return bytes([int(byte[1], 16)]) if byte else piece


@dataclass(frozen=True)
class Metaspace(EachPiece):
    """Each mark becomes a space. Those of the first piece were added, and may be dropped."""

    mark: str
    drops_from_first: bool = False

    treats_start_apart = True

    def respell(self, piece: str, at_start: bool) -> str:
        return piece.replace(self.mark, "" if at_start and self.drops_from_first else " ")


@dataclass(frozen=True)
class NormalizeEach(EachPiece):
    normalizer: Normalizer

    @property
    def ignores_bounds(self) -> bool:
        return isinstance(self.normalizer, Replace) and len(self.normalizer.old) <= 1

    def respell(self, piece: str, at_start: bool) -> str:
        return self.normalizer.normalize(piece) if piece else ""


@dataclass(frozen=True)
class JoinWithSpaces(EachPiece):
    """What a tokenizer.json does if it names no decoder."""

    treats_start_apart = True

    def respell(self, piece: str, at_start: bool) -> str:
        return piece if at_start else " " + piece

    def surface(self, piece: str) -> str:
        return piece


@dataclass(frozen=True)
class JoinWordPieces(JoinWithSpaces):
    """A piece with the prefix continues its word, and any other starts one."""

    prefix: str
    cleanup: bool
    """Whether punctuation and English contractions lose the space before them."""

    def respell(self, piece: str, at_start: bool) -> str:
        if not at_start:
            piece = piece[len(self.prefix) :] if piece.startswith(self.prefix) else " " + piece
        return clean_up(piece) if self.cleanup else piece


@dataclass(frozen=True, eq=False, repr=False)
class DropPrefix(EachPiece):
    """Some pieces lose a prefix, wherever they stand."""

    prefix: str
    pieces: Container[str]

    def respell(self, piece: str, at_start: bool) -> str:
        return piece.removeprefix(self.prefix) if piece in self.pieces else piece
