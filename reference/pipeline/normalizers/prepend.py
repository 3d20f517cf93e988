"""Putting a space or its mark in front of a text, so that the first word looks like the others."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..cutting import CutRule
from ..drawings.notes import Note, say
from ..segment import Edit
from .base import Normalizer


@dataclass(frozen=True)
class Prepend(Normalizer):
    prefix: str
    unless_there: bool = False

    def edits(self, text: str) -> Iterator[Edit]:
        if text and not (self.unless_there and text.startswith(self.prefix)):
            yield Edit(0, 0, self.prefix)

    def describe(self) -> Note:
        return say(
            "{} goes in front, so that a first word looks like one after a space.", self.prefix
        )

    def cut_rule(self, later: CutRule) -> CutRule:
        return later  # a chunk's prefix is dropped along with the character that it repeats
