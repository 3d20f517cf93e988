"""Turning pieces back into text, as the decoder of a tokenizer.json does.

Each piece is respelled by itself, knowing only whether it is the first. Then they are joined.

>>> def decode(decoder, pieces):
...     joiner = Joiner(decoder)
...     return "".join(map(joiner.push, pieces)) + joiner.flush()
>>> decode(Decoder((WordPieces("##", cleanup=True),)), ["un", "##able", ",", "he", "said"])
'unable, he said'

With byte fallback, a run of pieces such as `<0xC3>` is read as UTF-8. If any part of the run is
broken, every byte of it becomes U+FFFD. So the run must wait until it has ended.

>>> llama = Decoder((Metaspace("▁"),), byte_fallback=True, strip=" ", strip_count=1)
>>> decode(llama, ["▁caf", "<0xC3>", "<0xA9>", "▁", "<0x41>", "<0xC3>"])
'café ��'
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from .rewrite import Step, rewrite

BYTE_PIECE = re.compile(r"<0x([+0-9A-Fa-f][0-9A-Fa-f])>")
CLEANUP = (
    *((f" {mark}", mark) for mark in ".?!,"),
    (" ' ", "'"),
    (" n't", "n't"),
    (" 'm", "'m"),
    (" do not", " don't"),
    *((f" {ending}", ending) for ending in ("'s", "'ve", "'re")),
)

Respell = Callable[[str, bool], str]
"""Takes a piece, and whether it is the first."""


@dataclass(frozen=True)
class WordPieces:
    prefix: str
    cleanup: bool

    def __call__(self, piece: str, is_first: bool) -> str:
        if not is_first:
            piece = piece[len(self.prefix) :] if piece.startswith(self.prefix) else " " + piece
        for old, new in CLEANUP if self.cleanup else ():
            piece = piece.replace(old, new)
        return piece


@dataclass(frozen=True)
class Metaspace:
    mark: str
    drops_from_first: bool = False

    def __call__(self, piece: str, is_first: bool) -> str:
        return piece.replace(self.mark, "" if is_first and self.drops_from_first else " ")


@dataclass(frozen=True)
class Rewritten:
    step: Step

    def __call__(self, piece: str, is_first: bool) -> str:
        return rewrite(piece, [self.step]) if piece else ""


def spaced(piece: str, is_first: bool) -> str:
    """What happens when the file has no decoder."""
    return piece if is_first else " " + piece


@dataclass(frozen=True)
class Decoder:
    steps: tuple[Respell, ...]
    byte_fallback: bool = False
    strip: str = ""
    """A character that is dropped from the start of the text, up to `strip_count` times."""
    strip_count: int = 0

    def surface(self, piece: str, is_first: bool) -> str | int:
        """Return the piece's text, or the byte that it stands for."""
        for step in self.steps:
            piece = step(piece, is_first)
        byte = self.byte_fallback and BYTE_PIECE.fullmatch(piece)
        return int(byte[1], 16) if byte else piece


class Joiner:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._is_first = True
        self._to_strip = decoder.strip_count
        self._run = bytearray()

    def push(self, piece: str) -> str:
        """Return the text that this piece makes certain."""
        surface = self._decoder.surface(piece, self._is_first)
        self._is_first = False
        if isinstance(surface, str):
            return self.flush() + self._stripped(surface)
        self._run.append(surface)
        return ""

    def flush(self) -> str:
        run, self._run = self._run, bytearray()
        try:
            return self._stripped(run.decode())
        except UnicodeDecodeError:
            return self._stripped("\ufffd" * len(run))

    def _stripped(self, text: str) -> str:
        dropped = min(self._to_strip, len(text) - len(text.lstrip(self._decoder.strip)))
        self._to_strip = self._to_strip - dropped if dropped == len(text) else 0
        return text[dropped:]
