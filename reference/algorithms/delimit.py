r"""Cutting text at the matches of a pattern. Every pre-tokenizer of a tokenizer.json is such a cut.

The behavior says what becomes of a match:

>>> for behavior in BEHAVIORS:
...     print(f"{behavior:19}", Split("-", behavior).words("a-b--c"))
Removed             ['a', 'b', 'c']
Isolated            ['a', '-', 'b', '-', '-', 'c']
MergedWithPrevious  ['a-', 'b-', '-', 'c']
MergedWithNext      ['a', '-b', '-', '-c']
Contiguous          ['a', '-', 'b', '--', 'c']

The patterns of byte-level models match every part of a text, so each match is a word:

>>> CL100K.words("We'LL pay $12345\n\n(now)")
['We', "'LL", ' pay', ' $', '123', '45', '\n\n', '(now', ')']
>>> O200K.words("We'LL useCamelCase")
["We'LL", ' use', 'Camel', 'Case']
"""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from ..fork_safety import lazy
from . import split
from .matches import matches

BEHAVIORS = ("Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous")


@dataclass(frozen=True)
class Split:
    pattern: str
    """In `regex`'s notation, with no capturing group."""
    behavior: str = "Isolated"
    invert: bool = False
    """Whether matches and the text between them change roles."""

    @lazy
    def compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern)

    def words(self, text: str) -> list[str]:
        if self.behavior == "Isolated":
            found = self.compiled.findall(text)
            if sum(map(len, found)) == len(text) and all(found):  # far quicker, and the usual case
                return found
        return [text[start:end] for start, end in self.bounds(text)]

    def bounds(self, text: str) -> list[tuple[int, int]]:
        """Return the start and the end of each word."""
        words: list[tuple[int, int]] = []
        was_match = False
        for start, end, matched in self._parts(text):
            is_match = matched != self.invert
            if words and self._joins(was_match, is_match):
                words[-1] = words[-1][0], end
            elif not (is_match and self.behavior == "Removed"):
                words.append((start, end))
            was_match = is_match
        return [(start, end) for start, end in words if start < end]

    def _parts(self, text: str) -> Iterator[tuple[int, int, bool]]:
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


WHITESPACE = Split(r"\s+", "Removed")
WORDS_AND_SYMBOLS = Split(r"\w+|[^\w\s]+", "Removed", invert=True)
EACH_DIGIT, DIGIT_RUNS = Split(r"\p{N}"), Split(r"\p{N}+")
PUNCTUATION = Split(r"[\p{P}$+<=>^`|~]")
BERT = (WHITESPACE, PUNCTUATION)

_CONTRACTION = "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
UPPER, LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SYMBOLS = r" ?[^\s\p{L}\p{N}]+"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"


def _by_letters(digits: str) -> Split:
    return Split(rf"{_CONTRACTION}|{_LEAD}\p{{L}}+|{digits}|{_SYMBOLS}[\r\n]*|{_SPACES}")


def _by_case(ending: str, digits: str) -> Split:
    words = f"{_LEAD}{UPPER}*{LOWER}+{ending}|{_LEAD}{UPPER}+{LOWER}*{ending}"
    return Split(rf"{words}|{digits}|{_SYMBOLS}[\r\n/]*|{_SPACES}")


GPT2 = Split(split.GPT2.source)
CL100K = _by_letters(r"\p{N}{1,3}")  # also Llama 3's
QWEN2 = _by_letters(r"\p{N}")
O200K = _by_case(f"{_CONTRACTION}?", r"\p{N}{1,3}")
TEKKEN = _by_case("", r"\p{N}")
COVERING = (GPT2, CL100K, QWEN2, O200K, TEKKEN)
