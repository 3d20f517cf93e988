"""Splits in C. A few well-known ones have code of their own, and all others run from tables."""

from collections.abc import Iterator, Sequence

from ....reference.patterns.automaton import Automaton
from ....reference.pipeline.pre_tokenizers import Split
from ....reference.pipeline.pre_tokenizers.behaviors import Behavior
from ...core import CStage
from ..in_python import NoTwinError
from .compose import compose
from .shortcuts import shortcut_for
from .tables import automaton_tables, pattern_tables

_MATCHES_ARE_WORDS = Behavior("Removed", invert=True)


def compile_splits(splits: Sequence[Split]) -> list[CStage]:
    """Return the twins of splits that follow one another. There are as few as may be."""
    if shortcut := shortcut_for(splits):
        return [shortcut]
    return [_twin(*group) for group in _composed(splits)]


def _composed(splits: Sequence[Split]) -> Iterator[tuple[list[Split], Automaton | None]]:
    """Yield each run of splits that fit one automaton, and each split that fits none."""
    group, automaton = [splits[0]], splits[0].automaton
    for split in splits[1:]:
        if both := automaton and split.automaton and compose(automaton, split.automaton):
            group, automaton = [*group, split], both
        else:
            yield group, automaton
            group, automaton = [split], split.automaton
    yield group, automaton


def _twin(splits: list[Split], words: Automaton | None) -> CStage:
    if shortcut := shortcut_for(splits):
        return shortcut
    if words:
        behavior = Behavior("Isolated", invert=False) if words.covers else _MATCHES_ARE_WORDS
        return CStage("split", automaton_tables(words) | _behavior_tables(behavior))
    (split,) = splits
    if split.pattern.syntax == "regex":
        raise NoTwinError(split)
    behavior = Behavior(split.behavior, split.invert)
    return CStage("split", pattern_tables(split.pattern) | _behavior_tables(behavior))


def _behavior_tables(behavior: Behavior) -> dict[str, bytes]:
    both = False, True
    return {
        "drops": bytes(map(behavior.drops, both)),
        "joins": bytes(behavior.joins(last, matched) for last in both for matched in both),
    }
