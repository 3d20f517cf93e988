"""The inputs to try, the most telling first."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ..cases import Case
from ..golden import golden_texts
from ..judge import Judge
from . import characters, from_model, generated, ids
from .corpus import corpus_texts

Sources = dict[str, Iterator[Case]]

TURN_SIZE = 3000
COST_PER_TEXT = 30
"""Roughly, in characters, the time that a text takes beyond that for its characters."""
ASKED_FOR = ("corpus", "exhaustive")
SHARES = {"corpus": 8, "exhaustive": 24, "pieces": 3}
"""The other sources have one."""
LONG = 2000


def sources_for(
    judge: Judge, seed: int, corpus: Sequence[Path] = (), exhaustive: bool = False
) -> Sources:
    """Return each source of texts by its name. Each has its own most telling texts first."""
    pieces = list(judge.anatomy.examples.values())
    golden = sorted(golden_texts().values(), key=len)
    sources: Sources = {
        "corpus": corpus_texts(corpus),
        "short": characters.short_texts(),
        "golden": (text for text in golden if len(text) < LONG),
        "special": from_model.special([*judge.anatomy.added_tokens.values()]),
        "classes": characters.classes_in_context(),
        "pieces": from_model.pieces(pieces),
        "competing": from_model.competing(pieces),
        "family": judge.anatomy.hard_texts(),
        "runs": generated.long_runs(),
        "random": generated.random_texts(seed, pieces),
        "long": (text for text in golden if len(text) >= LONG),
        "exhaustive": characters.every_code_point(),
    }
    left_out = {"corpus": not corpus, "exhaustive": not exhaustive}
    return {name: texts for name, texts in sources.items() if not left_out.get(name)}


def id_sources_for(judge: Judge, groups: ids.Groups, seed: int) -> Sources:
    """Return the sources of ids, which only a candidate that decodes is given."""
    texts = chain(golden_texts().values(), generated.random_texts(seed, ()))
    return {
        "single ids": ids.single_ids(groups),
        "slices": ids.slices(judge, texts, seed),
        "random ids": ids.random_ids(groups, seed),
    }


def in_turns(sources: Sources) -> Iterator[tuple[str, list[Case]]]:
    """Give the sources their shares of the time, and remove each when its last text is dealt with.

    The shares go by size and not by the clock, so every run has the same order.
    """
    credit = dict.fromkeys(sources, 0)
    while sources:
        for name in list(sources):
            credit[name] += TURN_SIZE * SHARES.get(name, 1)
            texts = []
            while credit[name] > 0 and (text := next(sources[name], None)) is not None:
                texts.append(text)
                credit[name] -= len(text) + COST_PER_TEXT
            if texts:
                yield name, texts
            if credit[name] > 0:
                del sources[name]
