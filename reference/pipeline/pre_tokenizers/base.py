"""What a pre-tokenizer is. Most split each word so far into more; the others respell it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from ..cutting import CutRule
from ..drawings.notes import Note, say
from ..drawings.panel import Panel
from ..drawings.words import given_words_panel, words_panel
from ..segment import Segment, Span
from ..stage import Stage


class PreTokenizer(Stage, ABC):
    @abstractmethod
    def apply(self, word: Segment) -> Iterable[Segment]:
        """Give the words that one word becomes. None of them is empty."""

    def cut_rule(self, later: CutRule | None) -> CutRule | None:
        """`later` is the rule within the words that this stage gives."""
        return None

    def describe(self) -> Note:
        """Say what this does, for `explain`."""
        return say("The pre-tokenizer {} goes over the text.", type(self).__name__)

    def explain(self, words: Sequence[Segment]) -> list[Panel]:
        """Draw what becomes of these words."""
        after = [word.text for word in pre_tokenize(words, [self])]
        return [given_words_panel(after, self.describe())]


class Splitter(PreTokenizer):
    splits_letters = False
    """Whether it splits between letters of one script, as a dictionary does."""

    @abstractmethod
    def bounds(self, text: str) -> Iterable[Span]:
        """Give the start and the end of each word."""

    @property
    def has_unicode_classes(self) -> bool:
        """Whether its words depend on the Unicode version."""
        return False

    def apply(self, word: Segment) -> list[Segment]:
        return [word.slice(start, end) for start, end in self.bounds(word.text)]

    def words(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self.bounds(text)]

    def explain(self, words: Sequence[Segment]) -> list[Panel]:
        return [words_panel([word.text for word in words], self.bounds, self.describe())]


def pre_tokenize(words: Iterable[Segment], stages: Iterable[PreTokenizer]) -> list[Segment]:
    for stage in stages:
        words = [part for word in words for part in stage.apply(word)]
    return list(words)
