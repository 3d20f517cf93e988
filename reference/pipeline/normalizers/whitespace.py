"""Dropping whitespace at the ends of a text, and marking it within."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...unicode.components import whitespace
from ..cutting import CutRule, after_visible
from ..drawings.notes import Note, say
from ..segment import Edit
from .base import Normalizer, rule_by_character


@dataclass(frozen=True)
class Strip(Normalizer):
    left: bool = False
    right: bool = False

    def edits(self, text: str) -> list[Edit]:
        end = len(text.rstrip(whitespace())) if self.right else len(text)
        start = end - len(text[:end].lstrip(whitespace())) if self.left else 0
        return [Edit(0, start, ""), Edit(end, len(text), "")]

    def describe(self) -> Note:
        where = "both ends" if self.left and self.right else "the start" if self.left else "the end"
        return say(f"Whitespace at {where} is dropped.")

    def cut_rule(self, later: CutRule) -> CutRule:
        return after_visible(later)  # if `b` is stripped, nothing follows `a` on either side


@dataclass(frozen=True)
class MarkWhitespace(Normalizer):
    r"""Each run of whitespace becomes one mark, or nothing if a mark follows.

    >>> MarkWhitespace("▁").normalize("a \n b ▁c")
    'a▁b▁c'
    """

    mark: str

    def edits(self, text: str) -> Iterator[Edit]:
        for run in re.finditer(f"[{whitespace()}]+", text):
            yield Edit(*run.span(), "" if text.startswith(self.mark, run.end()) else self.mark)

    def describe(self) -> Note:
        return say(
            "Each run of whitespace becomes one {}, which can be part of a piece.", self.mark
        )

    def cut_rule(self, later: CutRule) -> CutRule:
        return rule_by_character(self, later)
