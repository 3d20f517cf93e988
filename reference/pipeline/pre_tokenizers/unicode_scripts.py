"""Splitting text where the script changes.

A space has no script, so it stays with the word before it. With no word before it, it is dropped.

>>> UnicodeScripts().words(" Tokyo 東京です, да")
['Tokyo ', '東京です', ', ', 'да']
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from ...unicode.components import scripts
from ...unicode.ranges import by_code_point
from ..cutting import CutRule, after_visible
from ..drawings.notes import Note, say
from ..segment import Span
from ..stage import in_surroundings
from .base import Splitter


@cache
def script_numbers() -> bytearray:
    """Return a number for the script of each code point, or 0 if it has none."""
    return by_code_point(dict(enumerate(scripts().values(), start=1)))


@dataclass(frozen=True)
class UnicodeScripts(Splitter):
    def bounds(self, text: str) -> Iterable[Span]:
        numbers, starts, last = script_numbers(), [], 0
        for at, character in enumerate(text):
            if (script := numbers[ord(character)]) not in (0, last):
                starts.append(at)
                last = script
        return pairwise([*starts, len(text)])

    def describe(self) -> Note:
        return say("A word ends where the script changes, as from Latin letters to Chinese.")

    def cut_rule(self, later: CutRule | None) -> CutRule:
        def allows(a: str, b: str) -> bool:
            words = self.words(a + b)
            return words == [a, b] or (words == [a + b] and bool(later and later(a, b)))

        return after_visible(allows)

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        return in_surroundings(("中あアー", "e\u0301", "aя1", "\u0378"))
