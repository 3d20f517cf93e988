"""Replacing each occurrence of a string, or each match of a pattern."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from ...algorithms.matches import matches
from ..cutting import CutRule, after_visible
from ..segment import Edit
from .base import Normalizer, rule_by_character

RUN_OF_SPACES = " {2,}"
"""The pattern with which converted SentencePiece models collapse spaces."""


@dataclass(frozen=True)
class Replace(Normalizer):
    old: str
    new: str

    def edits(self, text: str) -> Iterator[Edit]:
        end = 0
        while self.old and (start := text.find(self.old, end)) >= 0:
            end = start + len(self.old)
            yield Edit(start, end, self.new)

    def normalize(self, text: str) -> str:
        return text.replace(self.old, self.new) if self.old else text

    def cut_rule(self, later: CutRule) -> CutRule:
        if len(self.old) <= 1:
            return rule_by_character(self, later)
        return after_visible(lambda a, b: a not in self.old and b not in self.old and later(a, b))


@dataclass(frozen=True)
class ReplacePattern(Normalizer):
    pattern: regex.Pattern[str]
    new: str

    def edits(self, text: str) -> Iterator[Edit]:
        return (Edit(start, end, self.new) for start, end in matches(self.pattern, text))

    def cut_rule(self, later: CutRule) -> CutRule | None:
        if self.pattern.pattern != RUN_OF_SPACES:
            return None
        # A space may stay, or start a run and be replaced. The cut must be safe either way.
        return after_visible(
            lambda a, b: later(a, b) and (b != " " or (self.new != "" and later(a, self.new[0])))
        )
