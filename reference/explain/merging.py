"""The stages of both kinds of BPE."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from ..algorithms.merge import Pair, rounds
from ..algorithms.merge_by_score import best_merges
from ..algorithms.merge_singly import Merge
from .stages import Stage, Step, bars_of


def merges_by_rank(words: Iterable[str], ranks: Mapping[Pair, int], whole: Container[str]) -> Stage:
    stage = Stage(
        "Merges", "In each word, the listed pair with the lowest rank joins, until none is left."
    )
    for word in dict.fromkeys(words):
        if word in whole:
            stage.steps.append(Step(word, bars_of([word]), "one piece as it stands"))
            continue
        pieces = list(word)
        stage.steps.append(Step(word, bars_of(pieces), "start"))
        for (left, right), after in rounds(pieces, ranks):
            before = set(bars_of(pieces))
            new = [index for index, bar in enumerate(bars_of(after)) if bar not in before]
            note = f"rank {ranks[left, right]}: {left} + {right}"
            stage.steps.append(Step(word, bars_of(after, new), note))
            pieces = after
    return stage


def merges_by_score(
    symbols: Sequence[str], ranks: Mapping[str, int], frozen: Container[str]
) -> Stage:
    stage = Stage("Merges", "The neighbours that spell the piece with the best score join first.")
    stage.steps.extend(single_steps(symbols, best_merges(symbols, ranks, frozen)))
    return stage


def single_steps(symbols: Sequence[str], merges: Iterable[Merge]) -> Iterator[Step]:
    text, pieces = "".join(symbols), list(symbols)
    yield Step(text, bars_of(pieces), "start")
    for rank, place, middle, left, right in merges:
        pieces[place], pieces[middle] = left + right, ""
        bars = [bar for bar in bars_of(pieces, [place]) if bar.label]
        yield Step(text, bars, f"rank {rank}: {left} + {right}")
