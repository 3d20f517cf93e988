"""Splitting text into words of one length.

>>> FixedLength(3).words("GATTACA")
['GAT', 'TAC', 'A']
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from ..drawings.notes import Note, counted, say
from ..segment import Span
from .base import Splitter


@dataclass(frozen=True)
class FixedLength(Splitter):
    length: int
    """In characters, and at least 1."""

    def bounds(self, text: str) -> Iterable[Span]:
        return pairwise([*range(0, len(text), self.length), len(text)])

    def describe(self) -> Note:
        return say(f"A word ends after every {counted(self.length, 'character')}.")
