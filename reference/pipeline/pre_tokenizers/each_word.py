"""A normalizer that runs on each word so far, and so only after the added tokens are out.

That is how a tokenizer.json's `Metaspace` marks spaces, and how a prefix space is added.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..cutting import CutRule
from ..drawings.changes import edit_steps
from ..drawings.panel import Panel
from ..normalizers import Normalizer
from ..segment import Segment
from .base import PreTokenizer


@dataclass(frozen=True)
class EachWord(PreTokenizer):
    normalizer: Normalizer
    only_first: bool = False
    """Whether it runs only on the word that opens the text."""

    def apply(self, word: Segment) -> list[Segment]:
        if word.opens_text or not self.only_first:
            word = word.edited([self.normalizer.edits])
        return [word] if word.text else []

    def cut_rule(self, later: CutRule | None) -> CutRule | None:
        rule = later and self.normalizer.cut_rule(later)
        # Each chunk opens a text, so there the normalizer must make no difference to the rule.
        return None if self.only_first and rule is not later else rule

    def explain(self, words: Sequence[Segment]) -> list[Panel]:
        edits = self.normalizer.edits
        editors = [edits if word.opens_text or not self.only_first else None for word in words]
        steps = edit_steps([word.text for word in words], editors, self.normalizer.describe())
        return [
            Panel("Marks", "Spaces are written in the way that the vocabulary has them.", steps)
        ]

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        return self.normalizer.hard_texts(examples)
