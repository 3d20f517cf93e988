"""Unicode's normalization forms, which give one spelling to text that can be written in several.

>>> UnicodeForm("NFKC").normalize("ﬁance\\u0301")
'fiancé'
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import regex

from ..cutting import CutRule, after_visible
from ..segment import Edit
from .base import Normalizer

JOINS_NOTHING = regex.compile(
    r"(?!\p{M}|\p{Extended_Pictographic}|\p{InCB=Consonant})\p{Grapheme_Cluster_Break=Other}"
)


@dataclass(frozen=True)
class UnicodeForm(Normalizer):
    form: Literal["NFC", "NFD", "NFKC", "NFKD"]

    def edits(self, text: str) -> Iterator[Edit]:
        """Normalize the shortest substrings that do not affect each other."""
        if unicodedata.is_normalized(self.form, text):
            return
        start = 0
        for end in range(1, len(text) + 1):
            if end == len(text) or self._stands_apart(text, start, end):
                yield Edit(start, end, self.normalize(text[start:end]))
                start = end

    def _stands_apart(self, text: str, start: int, end: int) -> bool:
        following = self.normalize(text[end])
        if unicodedata.combining(following[0]):
            return False
        return self.normalize(text[start : end + 1]) == self.normalize(text[start:end]) + following

    def normalize(self, text: str) -> str:
        is_long = len(text) > 100
        return unicodedata.normalize(self.form, self._in_order(text) if is_long else text)

    def _in_order(self, text: str) -> str:
        """Decompose, and sort each run of marks. Python's own sorting takes quadratic time."""
        apart: Literal["NFD", "NFKD"] = "NFKD" if "K" in self.form else "NFD"
        decomposed = "".join(unicodedata.normalize(apart, character) for character in text)
        runs = groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
        return "".join(c for _, run in runs for c in sorted(run, key=unicodedata.combining))

    def cut_rule(self, later: CutRule) -> CutRule:
        return after_visible(
            lambda a, b: is_inert(a) and self.normalize(a) == a and b in " \n" and later(a, b)
        )


def is_inert(character: str) -> bool:
    """Whether it neither composes with the character before it, nor joins that one's cluster."""
    return bool(JOINS_NOTHING.match(character)) and unicodedata.category(character)[0] != "C"
