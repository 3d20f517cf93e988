"""Normalizers that change one character at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import regex

from ...fork_safety import lazy
from ..cutting import CutRule
from ..segment import Edit
from .base import Normalizer, rule_by_character


@dataclass(frozen=True)
class Lowercase(Normalizer):
    """One character at a time, so a Σ at the end of a word becomes σ like any other."""

    def edits(self, text: str) -> Iterator[Edit]:
        return (Edit(at, at + 1, c.lower()) for at, c in enumerate(text) if c.lower() != c)

    def cut_rule(self, later: CutRule) -> CutRule:
        return rule_by_character(self, later)


@dataclass(frozen=True)
class EachOf(Normalizer):
    """Replaces the characters of some ranges. In the replacement, `{}` is the character itself.

    >>> EachOf("30-39 61", " {} ").normalize("a1b23")
    ' a  1 b 2  3 '
    """

    hexadecimal_ranges: str
    replacement: Literal["", " ", " {} "]

    @lazy
    def ranges(self) -> list[range]:
        ends = [part.split("-") for part in self.hexadecimal_ranges.split()]
        return [range(int(pair[0], 16), int(pair[-1], 16) + 1) for pair in ends]

    def edits(self, text: str) -> Iterator[Edit]:
        members = self._members.finditer(text)
        return (Edit(*member.span(), self.replacement.format(member[0])) for member in members)

    @lazy
    def _members(self) -> regex.Pattern[str]:
        spelled = (rf"\U{codes[0]:08X}-\U{codes[-1]:08X}" for codes in self.ranges)
        return regex.compile(f"[{''.join(spelled)}]")

    def cut_rule(self, later: CutRule) -> CutRule:
        return rule_by_character(self, later)
