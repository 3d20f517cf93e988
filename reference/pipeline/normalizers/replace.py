"""Replacing each occurrence of a string, or each match of a pattern."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...patterns import Pattern
from ...patterns.automaton import EMPTY_MATCH, IN_MATCH
from ...patterns.locality import Locality
from ..cutting import CutRule, after_visible
from ..drawings.notes import Note, say
from ..segment import Edit
from .base import Normalizer, rule_by_character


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

    def describe(self) -> Note:
        return (
            say("The model writes {} as {}.", self.old, self.new)
            if self.new
            else say("The model drops each {}.", self.old)
        )

    def cut_rule(self, later: CutRule) -> CutRule:
        if len(self.old) <= 1:
            return rule_by_character(self, later)
        return after_visible(lambda a, b: a not in self.old and b not in self.old and later(a, b))


@dataclass(frozen=True)
class ReplacePattern(Normalizer):
    pattern: Pattern
    new: str

    def edits(self, text: str) -> Iterator[Edit]:
        return (Edit(start, end, self.new) for start, end in self.pattern.matches(text))

    def describe(self) -> Note:
        fate = say("becomes {}", self.new) if self.new else say("is dropped")
        return say("Each match of the pattern {} {}.", self.pattern.source, fate)

    def cut_rule(self, later: CutRule) -> CutRule | None:
        automaton = self.pattern.automaton
        if not automaton or any(mark & EMPTY_MATCH for mark in automaton.marks):
            return None
        locality = Locality(automaton)

        def allows(a: str, b: str) -> bool:
            marks = locality.marks_between(a, b)
            if not marks or any(mark_of_a & IN_MATCH for mark_of_a, _ in marks):
                return False
            # `b` may stay, or start a match and be replaced. The cut must be safe either way.
            after_a = {self.new[:1] if mark_of_b & IN_MATCH else b for _, mark_of_b in marks}
            return all(character and later(a, character) for character in after_a)

        return after_visible(allows)
