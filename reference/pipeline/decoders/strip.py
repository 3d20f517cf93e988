"""Dropping the space that a normalizer put before the text."""

from dataclasses import dataclass

from .base import Decoder, Fragment, Stream, as_text


@dataclass(frozen=True)
class StripStart(Decoder):
    character: str
    most: int

    def stream(self) -> Stream:
        return _Stripping(self.character, self.most)


class _Stripping(Stream):
    def __init__(self, character: str, most: int) -> None:
        self._character, self._left = character, most

    def push(self, fragment: Fragment) -> list[Fragment]:
        text = as_text(fragment)
        dropped = min(self._left, len(text) - len(text.lstrip(self._character)))
        self._left = self._left - dropped if dropped == len(text) else 0
        return [text[dropped:]]
