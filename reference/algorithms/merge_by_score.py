"""SentencePiece's BPE: join the neighbours that make the best piece.

Unlike GPT-2's, this model has no list of merges. Any two neighbours may join if together they spell
a piece, and the piece with the highest score goes first. Among equals the leftmost does, and pairs
join one at a time.

>>> ranks = rank_by_score({"an": -1.0, "ban": -2.0, "ana": -3.0})
>>> merge_by_score(list("banana"), ranks)
['ban', 'ana']
>>> [f"{step.left}+{step.right}" for step in best_merges(list("banana"), ranks)]
['a+n', 'a+n', 'b+an', 'an+a']

Nor is the text split into words first. Looking through all of it for each merge would take
quadratic time, so the candidates wait in a heap.

A piece can be marked as unused. It merges like any other, but if it is left at the end, it falls
apart again:

>>> merge_by_score(list("banana"), ranks, unused={"ana"})
['ban', 'an', 'a']
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from math import copysign
from typing import NamedTuple


class Merge(NamedTuple):
    rank: int
    place: int
    """The index of the first symbol in `left`."""
    middle: int
    """The index of the first symbol in `right`."""
    left: str
    right: str


def rank_by_score(scores: Mapping[str, float]) -> dict[str, int]:
    """Number the pieces from the best. Equal scores share a rank, but 0.0 beats -0.0."""
    keys = {piece: (score, copysign(1, score)) for piece, score in scores.items()}
    rank_of = {key: rank for rank, key in enumerate(sorted(set(keys.values()), reverse=True))}
    return {piece: rank_of[key] for piece, key in keys.items()}


def best_merges(
    symbols: Sequence[str], ranks: Mapping[str, int], frozen: Container[str] = ()
) -> Iterator[Merge]:
    """Yield the merges in the order in which they happen. A frozen symbol joins nothing."""
    # A linked list. A piece keeps the place of its first symbol, and its other places are emptied.
    pieces = [*symbols, ""]
    before = [place - 1 for place in range(len(pieces))]
    after = [place + 1 for place in range(len(pieces))]
    heap: list[Merge] = []

    def offer(place: int, middle: int) -> None:
        left, right = pieces[place], pieces[middle]
        if left and right and left + right in ranks and left not in frozen and right not in frozen:
            heappush(heap, Merge(ranks[left + right], place, middle, left, right))

    for place in range(len(symbols)):
        offer(place, place + 1)
    while heap:
        _, place, middle, left, right = merge = heappop(heap)
        if pieces[place] != left or pieces[middle] != right:
            continue  # a better merge has taken one of the two
        yield merge
        pieces[place], pieces[middle] = left + right, ""
        after[place] = after[middle]
        before[after[place]] = place
        offer(before[place], place)
        offer(place, after[place])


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
