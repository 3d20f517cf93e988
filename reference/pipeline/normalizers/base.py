"""What a normalizer is.

It does not return the new text, but the edits that make it. So the same code also tells where each
new character came from, and spans and `explain` need nothing more.

>>> from . import Lowercase, Prepend, Replace, Strip
>>> list(Replace(" ", "▁").edits("a b"))
[Edit(start=1, end=2, new='▁')]
>>> normalize("Hello  World ", [Strip(right=True), Lowercase(), Replace(" ", "▁"), Prepend("▁")])
'▁hello▁▁world'
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from ..cutting import CutRule, after_visible
from ..drawings.changes import edit_steps
from ..drawings.notes import Note, say
from ..drawings.panel import Step
from ..segment import Edit, apply_edits
from ..stage import Stage, in_surroundings

# Characters that normalizers join, delete, turn into spaces, or turn into several.
CHANGED = ("e\u0301", "\u1100\u1161\u11a8", "한", "ｶﾞ", "ﬁ", "½", "Ａ", "İ", "ΟΣ", "É", "ǅ", "中")
INVISIBLE = ("\xa8", "\xad", "\u200b", "\u3000", "\x01", "\x0b")


class Normalizer(Stage, ABC):
    @abstractmethod
    def edits(self, text: str) -> Iterable[Edit]:
        """Give the changes from left to right. No two overlap."""

    def normalize(self, text: str) -> str:
        return apply_edits(text, self.edits(text))

    def describe(self) -> Note:
        """Say what this does, for `explain`."""
        return say("The normalizer {} changes the text.", type(self).__name__)

    def explain(self, text: str) -> list[Step]:
        """Draw the edits, if there are any."""
        return edit_steps([text], [self.edits], self.describe())

    def cut_rule(self, later: CutRule) -> CutRule | None:
        """Given the rule for normalized text, return the one for text that has yet to be."""
        return None

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        yield from in_surroundings(CHANGED + INVISIBLE)
        yield from map("".join, product(("", " ", "▁", "a", "\u0378"), repeat=4))


def normalize(text: str, normalizers: Iterable[Normalizer]) -> str:
    for normalizer in normalizers:
        text = normalizer.normalize(text)
    return text


def rule_by_character(normalizer: Normalizer, later: CutRule) -> CutRule:
    """The cut rule of a normalizer that treats a character alike whatever stands beside it."""

    def allows(a: str, b: str) -> bool:
        new_a, new_b = normalizer.normalize(a), normalizer.normalize(b)
        return len(new_a) == 1 and not new_a.isspace() and new_b != "" and later(new_a, new_b[0])

    return after_visible(allows)
