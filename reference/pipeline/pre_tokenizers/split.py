r"""Splitting text at the matches of a pattern.

The behavior says what becomes of a match:

>>> for behavior in BEHAVIORS:
...     print(f"{behavior:19}", Split("-", behavior).words("a-b--c"))
Removed             ['a', 'b', 'c']
Isolated            ['a', '-', 'b', '-', '-', 'c']
MergedWithPrevious  ['a-', 'b-', '-', 'c']
MergedWithNext      ['a', '-b', '-', '-c']
Contiguous          ['a', '-', 'b', '--', 'c']

The patterns of byte-level models match every part of a text, so each match is a word:

>>> Split(patterns.CL100K).words("We'LL pay $12345\n\n(now)")
['We', "'LL", ' pay', ' $', '123', '45', '\n\n', '(now', ')']
>>> Split(patterns.O200K).words("We'LL useCamelCase")
["We'LL", ' use', 'Camel', 'Case']
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import regex

from ...algorithms.matches import matches
from ...fork_safety import lazy
from ..cutting import CutRule, after_visible
from ..segment import Span, end_to_end
from ..stage import in_surroundings
from . import patterns
from .base import Splitter

BEHAVIORS = ("Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous")
END_OF_LETTERS = regex.compile(r"[\p{L}\p{N}][^\p{L}\p{N}\p{M}']")


@dataclass(frozen=True)
class Split(Splitter):
    pattern: str
    """In `regex`'s notation, with no capturing group."""
    behavior: str = "Isolated"
    invert: bool = False
    """Whether matches and the text between them change roles."""

    @classmethod
    def before(cls, mark: str) -> Self:
        """Start a word at each occurrence of one character, such as `▁`."""
        return cls(regex.escape(mark), "MergedWithNext")

    @property
    def mark(self) -> str | None:
        """The character that this splits before, if that is all that it does."""
        last = self.pattern[-1:]
        return last if last and self == Split.before(last) else None

    @property
    def has_unicode_classes(self) -> bool:
        return "\\" in self.pattern

    @lazy
    def compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern)

    def bounds(self, text: str) -> Iterable[Span]:
        if self.behavior == "Isolated":
            found = self.compiled.findall(text)
            if sum(map(len, found)) == len(text) and all(found):  # far quicker, and the usual case
                return end_to_end(found)
        words: list[Span] = []
        was_match = False
        for start, end, matched in self._matches_and_gaps(text):
            is_match = matched != self.invert
            if words and self._joins(was_match, is_match):
                words[-1] = words[-1][0], end
            elif not (is_match and self.behavior == "Removed"):
                words.append((start, end))
            was_match = is_match
        return [(start, end) for start, end in words if start < end]

    def _matches_and_gaps(self, text: str) -> Iterator[tuple[int, int, bool]]:
        done = 0
        for start, end in matches(self.compiled, text):
            if done < start:
                yield done, start, False
            yield start, end, True
            done = end
        if done < len(text):
            yield done, len(text), False

    def _joins(self, was_match: bool, is_match: bool) -> bool:
        match self.behavior:
            case "MergedWithPrevious":
                return is_match and not was_match
            case "MergedWithNext":
                return was_match and not is_match
        return self.behavior == "Contiguous" and was_match == is_match

    def cut_rule(self, later: CutRule | None) -> CutRule | None:
        def splits(a: str, b: str) -> bool:
            return self.words(a + b)[:1] == [a]

        if self in BY_NEIGHBOURS or self.mark:
            # These see only two neighbours. So where they leave both in one word, that word's
            # ends are the same with the cut, and a later stage may allow it.
            return after_visible(lambda a, b: splits(a, b) or bool(later and later(a, b)))
        if self != Split(self.pattern):
            return None
        if self.pattern in patterns.LIKE_GPT2:
            # Unless `a` is whitespace or an apostrophe, a word holds `ab` just if both are of one
            # class. The pattern never looks behind, and looks ahead only from whitespace.
            return after_visible(lambda a, b: a != "'" and splits(a, b))
        if self.pattern in patterns.LIKE_CL100K:
            # A space only ever starts a word or lies in whitespace.
            return after_visible(lambda a, b: b == " " or bool(END_OF_LETTERS.match(a + b)))
        return None

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        return in_surroundings(("'S", "'ſ", "aB", "ǅ", "1234", "  1", "a\x0bb", "中a"))


WHITESPACE = Split(r"\s+", "Removed")
WORDS_AND_SYMBOLS = Split(r"\w+|[^\w\s]+", "Removed", invert=True)
EACH_DIGIT, DIGIT_RUNS = Split(r"\p{N}"), Split(r"\p{N}+")
PUNCTUATION = Split(r"[\p{P}$+<=>^`|~]")
BERT = (WHITESPACE, PUNCTUATION)
BY_NEIGHBOURS = (*BERT, WORDS_AND_SYMBOLS, EACH_DIGIT, DIGIT_RUNS)
