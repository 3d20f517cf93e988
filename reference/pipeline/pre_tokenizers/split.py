r"""Splitting text at the matches of a pattern.

The behavior says what becomes of a match:

>>> for behavior in BEHAVIORS:
...     print(f"{behavior:19}", Split(Pattern("-"), behavior).words("a-b--c"))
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

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Self

from ...fork_safety import lazy
from ...patterns import Pattern
from ...patterns.automaton import IN_MATCH, Automaton
from ...patterns.locality import Locality
from ...unicode.components import Version, members, numbers
from ..cutting import CutRule, after_visible
from ..drawings.notes import Note, say
from ..drawings.panel import Panel
from ..drawings.words import words_panel
from ..segment import Segment, Span, end_to_end
from ..stage import in_surroundings
from . import patterns
from .base import Splitter
from .behaviors import BEHAVIORS, Behavior


@dataclass(frozen=True)
class Split(Splitter):
    pattern: Pattern
    behavior: str = "Isolated"
    invert: bool = False
    """Whether matches and the text between them change roles."""
    follows_bytes: bool = field(default=False, compare=False)
    """Whether it stands in for a `Digits` after `ByteLevel`, which also takes the bytes that are
    spelled `²` or `½` for digits. That makes more words, but no other ids."""

    def __post_init__(self) -> None:
        if self.behavior not in BEHAVIORS:
            raise ValueError(f"a split's behavior is one of {BEHAVIORS}, not {self.behavior!r}")

    @classmethod
    def before(cls, mark: str) -> Self:
        """Start a word at each occurrence of one character, such as `▁`."""
        return cls(Pattern.literal(mark), "MergedWithNext")

    @property
    def mark(self) -> str | None:
        """The character that this splits before, if that is all that it does."""
        last = self.pattern.source[-1:]
        return last if last and self == Split.before(last) else None

    @property
    def on_spelled_bytes(self) -> "Split":
        return Split(Pattern("[0-9²³¹¼½¾]"), self.behavior) if self.follows_bytes else self

    @property
    def has_unicode_classes(self) -> bool:
        return "\\" in self.pattern.source

    @lazy
    def automaton(self) -> Automaton | None:
        """One whose matches are the words."""
        matches = self.pattern.automaton
        return matches and Behavior(self.behavior, self.invert).applied_to(matches)

    def bounds(self, text: str) -> Iterable[Span]:
        if self._is_a_sources_own:
            return end_to_end(self.pattern.by_regex.findall(text))
        if self.automaton:
            return self.automaton.matches(text)
        return Behavior(self.behavior, self.invert).words(self.pattern.matches(text), len(text))

    @lazy
    def _is_a_sources_own(self) -> bool:
        return self in (Split(patterns.BYTE_BPE), Split(patterns.SAPNOUS))

    def cut_rule(self, later: CutRule | None) -> CutRule | None:
        if self._is_a_sources_own:
            # Unless `a` is whitespace or an apostrophe, a word holds `ab` just if both are of one
            # class. The pattern never looks behind, and looks ahead only from whitespace.
            def within_word(a: str, b: str) -> bool:
                return not a.isascii() and bool(later and later(a, b))  # so in no contraction

            return after_visible(
                lambda a, b: a != "'" and (self.words(a + b)[0] == a or within_word(a, b))
            )
        if not self.automaton:
            return None
        locality = Locality(self.automaton)

        def allows(a: str, b: str) -> bool:
            marks = {mark_of_b for _, mark_of_b in locality.marks_between(a, b)}
            # If `b` may go on the word of `a`, it is for the later stages to allow the cut.
            return bool(marks) and (IN_MATCH not in marks or bool(later and later(a, b)))

        return after_visible(allows)

    def describe(self) -> Note:
        if self.mark:
            return say("A word starts at each {}.", self.mark)
        if self == WHITESPACE:
            return say("Whitespace parts the words, and is dropped.")
        if self in (PUNCTUATION, OLDER_PUNCTUATION):
            return say("Each punctuation mark is a word by itself.")
        if self._is_a_sources_own or (
            self.pattern in patterns.COVERING and not self.invert and self.behavior == "Isolated"
        ):
            return say(
                "Each match of the model's pattern is a word. It keeps letters, digits and symbols "
                "apart, and gives a space to the letters after it."
            )
        return say(Behavior(self.behavior, self.invert).describe())

    def explain(self, words: Sequence[Segment]) -> list[Panel]:
        pattern = "" if self.mark else self.pattern.source
        return [words_panel([word.text for word in words], self.bounds, self.describe(), pattern)]

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        return in_surroundings(("'S", "'ſ", "aB", "ǅ", "1234", "  1", "a\x0bb", "中a"))


WHITESPACE = Split(Pattern(r"\s+"), "Removed")
WORDS_AND_SYMBOLS = Split(Pattern(r"\w+|[^\w\s]+"), "Removed", invert=True)
PUNCTUATION = Split(Pattern(r"[\p{P}$+<=>^`|~]"))
BERT = (WHITESPACE, PUNCTUATION)
# transformers runs on `tokenizers` 0.2x, which has Unicode 8's punctuation. U+166D and U+111C9 were
# punctuation then, but are no longer.
OLDER_PUNCTUATION = Split(Pattern(r"[[\p{P}&&\p{Age=8.0}]\x{166D}\x{111C9}$+<=>^`|~]"))
OLDER_BERT = (WHITESPACE, OLDER_PUNCTUATION)


@cache
def digits(*, each: bool, version: Version = 18) -> Split:
    r"""`Digits` knows newer numbers than `\p{N}` does."""
    return Split(Pattern.one_of(numbers(version)), "Isolated" if each else "Contiguous")


def punctuation(behavior: str) -> Split:
    """In `tokenizers` 1.0, a behavior that joins marks to other text has Unicode 8's marks."""
    if behavior in ("Isolated", "Removed"):
        return Split(PUNCTUATION.pattern, behavior)
    return Split(Pattern.one_of(members("merging_punctuation")), behavior)
