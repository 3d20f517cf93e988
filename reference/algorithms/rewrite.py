"""Normalizing a text in small steps, as a tokenizer.json lists them.

A step does not return the new text, but the edits that make it. So the same step also tells where
each new character came from.

>>> list(Replace(" ", "▁").edits("a b"))
[Edit(start=1, end=2, new='▁')]
>>> rewrite("Hello  World ", [Strip(right=True), Lowercase(), Replace(" ", "▁"), Prepend("▁")])
'▁hello▁▁world'
"""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple, Protocol

import regex

from ..fork_safety import lazy
from .matches import matches

WHITESPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
"""Unicode's White_Space. `str.isspace` takes four control characters more."""


class Edit(NamedTuple):
    start: int
    end: int
    new: str


class Step(Protocol):
    def edits(self, text: str) -> Iterable[Edit]:
        """Give the changes from left to right. No two overlap."""


def rewrite(text: str, steps: Iterable[Step]) -> str:
    for step in steps:
        text = edited(text, step.edits(text))
    return text


def edited(text: str, edits: Iterable[Edit]) -> str:
    parts: list[str] = []
    done = 0
    for start, end, new in edits:
        parts += text[done:start], new
        done = end
    return "".join(parts) + text[done:]


@dataclass(frozen=True)
class Replace:
    old: str
    new: str

    def edits(self, text: str) -> Iterator[Edit]:
        end = 0
        while self.old and (start := text.find(self.old, end)) >= 0:
            end = start + len(self.old)
            yield Edit(start, end, self.new)


@dataclass(frozen=True)
class ReplacePattern:
    pattern: regex.Pattern[str]
    new: str

    def edits(self, text: str) -> Iterator[Edit]:
        return (Edit(start, end, self.new) for start, end in matches(self.pattern, text))


@dataclass(frozen=True)
class MarkWhitespace:
    r"""Each run of whitespace becomes one mark, or nothing if a mark follows.

    >>> rewrite("a \n b ▁c", [MarkWhitespace("▁")])
    'a▁b▁c'
    """

    mark: str

    def edits(self, text: str) -> Iterator[Edit]:
        for run in regex.finditer(r"\s+", text):
            yield Edit(*run.span(), "" if text.startswith(self.mark, run.end()) else self.mark)


@dataclass(frozen=True)
class Prepend:
    prefix: str
    unless_there: bool = False

    def edits(self, text: str) -> Iterator[Edit]:
        if text and not (self.unless_there and text.startswith(self.prefix)):
            yield Edit(0, 0, self.prefix)


@dataclass(frozen=True)
class Strip:
    left: bool = False
    right: bool = False

    def edits(self, text: str) -> list[Edit]:
        end = len(text.rstrip(WHITESPACE)) if self.right else len(text)
        start = end - len(text[:end].lstrip(WHITESPACE)) if self.left else 0
        return [Edit(0, start, ""), Edit(end, len(text), "")]


@dataclass(frozen=True)
class Lowercase:
    """One character at a time, so a Σ at the end of a word becomes σ like any other."""

    def edits(self, text: str) -> Iterator[Edit]:
        return (Edit(at, at + 1, c.lower()) for at, c in enumerate(text) if c.lower() != c)


@dataclass(frozen=True)
class EachOf:
    """Rewrites the characters of some ranges, which are written in hexadecimal.

    >>> rewrite("a1b23", [EachOf("30-39 61", " {} ")])
    ' a  1 b 2  3 '
    """

    written: str
    template: Literal["", " ", " {} "]

    @lazy
    def ranges(self) -> list[range]:
        ends = [part.split("-") for part in self.written.split()]
        return [range(int(pair[0], 16), int(pair[-1], 16) + 1) for pair in ends]

    def edits(self, text: str) -> Iterator[Edit]:
        return (Edit(*c.span(), self.template.format(c[0])) for c in self._members.finditer(text))

    @lazy
    def _members(self) -> regex.Pattern[str]:
        return regex.compile(
            "[" + "".join(rf"\U{r[0]:08X}-\U{r[-1]:08X}" for r in self.ranges) + "]"
        )


@dataclass(frozen=True)
class UnicodeForm:
    form: Literal["NFC", "NFD", "NFKC", "NFKD"]

    def edits(self, text: str) -> Iterator[Edit]:
        """Normalize the shortest stretches that do not affect each other."""
        if unicodedata.is_normalized(self.form, text):
            return
        start = 0
        for end in range(1, len(text) + 1):
            if end == len(text) or self._stands_apart(text, start, end):
                yield Edit(start, end, self.of(text[start:end]))
                start = end

    def _stands_apart(self, text: str, start: int, end: int) -> bool:
        following = self.of(text[end])
        if unicodedata.combining(following[0]):
            return False
        return self.of(text[start : end + 1]) == self.of(text[start:end]) + following

    def of(self, text: str) -> str:
        is_long = len(text) > 100
        return unicodedata.normalize(self.form, self._in_order(text) if is_long else text)

    def _in_order(self, text: str) -> str:
        """Decompose, and sort each run of marks. Python's own sorting takes quadratic time."""
        apart: Literal["NFD", "NFKD"] = "NFKD" if "K" in self.form else "NFD"
        decomposed = "".join(unicodedata.normalize(apart, character) for character in text)
        runs = groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
        return "".join(c for _, run in runs for c in sorted(run, key=unicodedata.combining))
