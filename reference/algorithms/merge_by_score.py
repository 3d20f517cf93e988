"""SentencePiece's BPE: join the neighbours that make the best piece.

Unlike GPT-2's, this model has no list of merges. Any two neighbours may join if together they spell
a piece, and the piece with the highest score goes first. Among equals the leftmost does, and pairs
join one at a time.

>>> ranks = rank_by_score({"an": -1.0, "ban": -2.0, "ana": -3.0})
>>> merge_by_score(list("banana"), ranks)
['ban', 'ana']
>>> [f"{step.left}+{step.right}" for step in best_merges(list("banana"), ranks)]
['a+n', 'a+n', 'b+an', 'an+a']

The text is not split into words first, so the symbols are those of a whole segment.

A piece can be marked as unused. It merges like any other, but if it is left at the end, it falls
apart again:

>>> merge_by_score(list("banana"), ranks, unused={"ana"})
['ban', 'an', 'a']
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from math import copysign

from .merge import Pair
from .merge_singly import Merge, single_merges


def rank_by_score(scores: Mapping[str, float]) -> dict[str, int]:
    """Number the pieces from the best. Equal scores share a rank, but 0.0 beats -0.0."""
    keys = {piece: (score, copysign(1, score)) for piece, score in scores.items()}
    rank_of = {key: rank for rank, key in enumerate(sorted(set(keys.values()), reverse=True))}
    return {piece: rank_of[key] for piece, key in keys.items()}


def best_merges(
    symbols: Sequence[str], ranks: Mapping[str, int], frozen: Container[str] = ()
) -> Iterator[Merge]:
    """Yield the merges in the order in which they happen. A frozen symbol joins nothing."""

    def rank_of(pair: Pair) -> int | None:
        left, right = pair
        return None if left in frozen or right in frozen else ranks.get(left + right)

    return single_merges(symbols, rank_of)


def merge_by_score(
    symbols: Sequence[str],
    ranks: Mapping[str, int],
    frozen: Container[str] = (),
    unused: Container[str] = (),
) -> list[str]:
    """Return the pieces that the symbols make."""
    pieces = list(symbols)
    halves = {}
    for _, place, middle, left, right in best_merges(symbols, ranks, frozen):
        pieces[place], pieces[middle] = left + right, ""
        if left + right in unused:
            halves[left + right] = left, right

    def taken_apart(piece: str) -> list[str]:
        if piece not in halves:
            return [piece]
        return [part for half in halves[piece] for part in taken_apart(half)]

    return [part for piece in pieces if piece for part in taken_apart(piece)]
