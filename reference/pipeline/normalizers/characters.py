"""Normalizers that change one character at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...fork_safety import lazy
from ...unicode.components import CharacterClass, Version, lowercase, members
from ...unicode.ranges import Ranges, bracketed
from ..cutting import CutRule
from ..drawings.notes import Note, say
from ..segment import Edit
from .base import Normalizer, rule_by_character

CLASS_NAMES: dict[CharacterClass, str] = {
    "accents": "Accents and other combining marks",
    "bert_accents": "Accents and other combining marks",
    "bert_chinese": "Chinese characters, each of which is to be a word,",
    "bert_controls": "Control and format characters",
    "bert_spaces": "Tabs, line ends and unusual spaces",
    "nmt_controls": "Control characters",
    "nmt_spaces": "Tabs, line ends and some invisible characters",
}


@dataclass(frozen=True)
class Lowercase(Normalizer):
    """One character at a time, so a Σ at the end of a word becomes σ like any other."""

    version: Version = 18

    def edits(self, text: str) -> Iterator[Edit]:
        codes = enumerate(map(ord, text))
        return (Edit(at, at + 1, self._lower[code]) for at, code in codes if code in self._lower)

    @lazy
    def _lower(self) -> dict[int, str]:
        return lowercase(self.version)

    def describe(self) -> Note:
        return say("Capitals become small letters, so that both share their pieces.")

    def cut_rule(self, later: CutRule) -> CutRule:
        return rule_by_character(self, later)


@dataclass(frozen=True)
class EachOf(Normalizer):
    """Replaces the characters of a class. In the replacement, `{}` is the character itself.

    >>> EachOf("digits", " {} ").normalize("a1b23")
    'a 1 b 2  3 '
    """

    class_: CharacterClass
    replacement: Literal["", " ", " {} "]

    @property
    def ranges(self) -> Ranges:
        return members(self.class_)

    def edits(self, text: str) -> Iterator[Edit]:
        found = self._member.finditer(text)
        return (Edit(*member.span(), self.replacement.format(member[0])) for member in found)

    @lazy
    def _member(self) -> re.Pattern[str]:
        return re.compile(bracketed(self.ranges))

    def describe(self) -> Note:
        what = CLASS_NAMES.get(self.class_, f"The characters of the class {self.class_}")
        fate = {"": "are dropped", " ": "become plain spaces", " {} ": "get a space on each side"}
        return say(f"{what} {fate[self.replacement]}.")

    def cut_rule(self, later: CutRule) -> CutRule:
        return rule_by_character(self, later)


STRIP_ACCENTS = EachOf("accents", "")
"""It drops marks that stand by themselves, so it leaves `é` unless NFD has taken that apart."""
NMT = EachOf("nmt_controls", ""), EachOf("nmt_spaces", " ")
"""The cleaning of Google's neural machine translation."""
