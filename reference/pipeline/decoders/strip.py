"""Dropping a character from an end of the text, such as the space that a normalizer put there.

>>> from .base import Chain
>>> stream = Chain([StripStart(" ", 1), StripEnd(" ", 1)])
>>> [stream.push(piece) for piece in ["  a", " ", "b  "]], stream.flush()
([' a', '', ' b '], '')
"""

from dataclasses import dataclass

from .base import Decoder, EachPiece, Fragment, Stream, as_text


@dataclass(frozen=True)
class StripStart(Decoder):
    character: str
    most: int

    ignores_bounds = True

    def stream(self) -> Stream:
        return _StrippingStart(self.character, self.most)


@dataclass(frozen=True)
class StripEnd(Decoder):
    character: str
    most: int

    ignores_bounds = True

    def stream(self) -> Stream:
        return _StrippingEnd(self.character, self.most)


@dataclass(frozen=True)
class StripEach(EachPiece):
    """Does both to each piece."""

    character: str
    most_at_start: int
    most_at_end: int

    def respell(self, piece: str, at_start: bool) -> str:
        piece = piece[min(self.most_at_start, len(piece) - len(piece.lstrip(self.character))) :]
        return piece[: max(len(piece) - self.most_at_end, len(piece.rstrip(self.character)))]


class _StrippingStart(Stream):
    def __init__(self, character: str, most: int) -> None:
        self._character, self._left = character, most

    def push(self, fragment: Fragment) -> list[Fragment]:
        text = as_text(fragment)
        dropped = min(self._left, len(text) - len(text.lstrip(self._character)))
        self._left = self._left - dropped if dropped == len(text) else 0
        return [text[dropped:]]


class _StrippingEnd(Stream):
    """The characters that would go if the text ended now wait, and are only counted."""

    def __init__(self, character: str, most: int) -> None:
        self._character, self._most, self._waiting = character, most, 0

    def push(self, fragment: Fragment) -> list[Fragment]:
        text = as_text(fragment)
        kept = text.rstrip(self._character)
        run = len(text) - len(kept)
        if kept:
            kept = self._character * self._waiting + kept
        else:
            run += self._waiting
        self._waiting = min(run, self._most)
        return [kept + self._character * (run - self._waiting)]
