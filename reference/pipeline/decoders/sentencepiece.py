"""SentencePiece's decoding: turn `▁` into spaces, drop the space that was added, and denormalize.

A control piece such as `<s>` is printed as "", and so does not begin the text:

>>> from .base import Chain
>>> stream = Chain([UnmarkSpaces(drops_one=True)])
>>> [stream.push(piece) for piece in ["", "▁au", "▁lait"]]
['', 'au', ' lait']
"""

from dataclasses import dataclass

from ...algorithms.normalize import SPACE_MARK, Normalizer
from .base import Decoder, EachPiece, Fragment, Stream, as_text


@dataclass(frozen=True)
class UnmarkSpaces(EachPiece):
    drops_one: bool = False
    """Whether the first piece loses a leading `▁`."""
    drops_all: bool = False
    """Whether each piece does, until something is printed."""

    treats_start_apart = True

    def respell(self, piece: str, at_start: bool) -> str:
        if at_start and (self.drops_one or self.drops_all):
            piece = piece.removeprefix(SPACE_MARK)
        return piece.replace(SPACE_MARK, " ")

    def stays_at_start(self, piece: str) -> bool:
        return piece == "" or (self.drops_all and piece == SPACE_MARK)


@dataclass(frozen=True)
class Denormalize(Decoder):
    """Runs one of SentencePiece's normalizers on the decoded text."""

    settings: Normalizer

    def stream(self) -> Stream:
        return _Denormalizing(self.settings)


class _Denormalizing(Stream):
    """Text waits while a longer rule could still start with it."""

    def __init__(self, normalizer: Normalizer) -> None:
        self._normalizer = normalizer
        # No trainer sets these, and they look at the whole text, so with one all of it waits.
        self._is_local = not (normalizer.add_space or normalizer.collapse_spaces)
        self._waiting = bytearray()

    def push(self, fragment: Fragment) -> list[Fragment]:
        self._waiting += as_text(fragment).encode()
        rules = self._normalizer.rules
        if not (rules and self._is_local):
            return []
        waiting, certain = bytes(self._waiting), 0
        for part in self._normalizer.mapped(waiting):
            if rules.starts_longer_rule(waiting[certain:]):
                break
            certain = part.end
        del self._waiting[:certain]
        return [self._normalizer.normalize(waiting[:certain])]

    def flush(self) -> list[Fragment]:
        return [self._normalizer.normalize(bytes(self._waiting))]
