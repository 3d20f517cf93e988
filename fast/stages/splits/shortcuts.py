r"""The splitters that are written by hand, and which splits may use them.

A pattern may be spelled in many ways. Its words for a few short texts suggest one of the patterns
that a splitter was written for. It is used only if the two give the same words for every text.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ....reference.algorithms import split as word_patterns
from ....reference.patterns import Pattern
from ....reference.patterns.equivalence import are_equivalent
from ....reference.patterns.explore import MAX_STATES
from ....reference.pipeline.pre_tokenizers import Split, patterns
from ....reference.pipeline.pre_tokenizers.split import digits
from ...core import CStage, lib
from . import classes

ANY_NUMBER = 2**32 - 1


class LikeCl100k(NamedTuple):
    """The options of csrc/pre_tokenizers/cl100k/."""

    digits: int
    by_case: bool = False
    contractions: bool = False
    with_marks: bool = False
    whole_at_end: bool = False

    @property
    def pattern(self) -> Pattern:
        count = "+" if self.digits == ANY_NUMBER else f"{{1,{self.digits}}}"
        if self.by_case:
            return patterns.by_case(count, contractions=self.contractions)
        return patterns.by_letters(
            count, with_marks=self.with_marks, whole_at_end=self.whole_at_end
        )


_BY_SPELLING = {
    Split(patterns.CL100K): LikeCl100k(3),
    Split(patterns.TIKTOKEN_CL100K): LikeCl100k(3, whole_at_end=True),
    Split(patterns.QWEN2): LikeCl100k(1),
    Split(patterns.O200K): LikeCl100k(3, by_case=True, contractions=True),
    Split(patterns.TEKKEN): LikeCl100k(1, by_case=True),
}
_SOURCES = {
    Split(patterns.BYTE_BPE): word_patterns.GPT2,
    Split(patterns.SAPNOUS): word_patterns.SAPNOUS,
}
_DEEPSEEKS: dict[tuple[str, ...], str] = {
    patterns.DEEPSEEK: "",
    patterns.DEEPSEEK_AS_RUN: patterns.UNASSIGNED_KANA,
}
_GPT2 = Split(patterns.GPT2)


def shortcut_for(splits: Sequence[Split]) -> CStage | None:
    match splits:
        case [Split(mark=str(mark))]:
            return CStage("before_mark", {"mark": mark})
        case [split] if split in _SOURCES:
            return _by_class(classes.by_installed_regex(_SOURCES[split]), lib.TM_NUMBERS_AS_WORDS)
        case [split] if split in _BY_SPELLING:
            return _cl100k(_BY_SPELLING[split])
        case [split] if _is_gpt2(split):
            return _by_class(classes.gpt2(after_digits=None), lib.TM_NUMBERS_AS_WORDS)
        case [first, second] if first == digits(each=True) and _is_gpt2(second):
            return _by_class(classes.gpt2(after_digits=18), lib.TM_EACH_NUMBER_APART)
        case [first, second] if first == digits(each=True, version=17) and _is_gpt2(second):
            return _by_class(classes.gpt2(after_digits=17), lib.TM_EACH_NUMBER_APART)
        case [_, _, _] if (sources := _isolated_sources(splits)) in _DEEPSEEKS:
            table = classes.deepseek(_DEEPSEEKS[sources])
            return CStage("cl100k", {"classes": table, "digits": 3, "by_script": True})
        case [split] if (guess := _guess(split)) and _means(split, Split(guess.pattern)):
            return _cl100k(guess)
    return None


def _isolated_sources(splits: Sequence[Split]) -> tuple[str, ...]:
    isolated = (split.pattern for split in splits if split == Split(split.pattern))
    return tuple(pattern.source for pattern in isolated if pattern.syntax != "regex")


def _by_class(table: bytearray, numbers: int) -> CStage:
    return CStage("by_class", {"classes": table, "numbers": numbers, "contractions": True})


def _cl100k(options: LikeCl100k) -> CStage:
    tables = options._asdict()
    return CStage("cl100k", {"classes": classes.cl100k(tables.pop("with_marks")), **tables})


def _means(split: Split, known: Split) -> bool:
    one, two = split.automaton, known.automaton
    return bool(one and two and are_equivalent(one, two))


def _is_gpt2(split: Split) -> bool:
    if split in (_GPT2, Split(patterns.TIKTOKEN_R50K)):
        return True
    return _gives(split, "a", " 12", "'s", ".", "b") and _means(split, _GPT2)


def _guess(split: Split) -> LikeCl100k | None:
    if not _gives(split, "a", " ", "1", ".b", "  \n", "c"):
        return None
    longest = len(split.words("1" * MAX_STATES)[0])  # an automaton cannot count so far
    guess = LikeCl100k(ANY_NUMBER if longest == MAX_STATES else longest)
    if _gives(split, "a", "B"):
        return guess._replace(by_case=True, contractions=_gives(split, "a's"))
    return guess._replace(with_marks=_gives(split, "a\u0301b"), whole_at_end=_gives(split, "\n "))


def _gives(split: Split, *words: str) -> bool:
    return split.automaton is not None and tuple(split.words("".join(words))) == words
