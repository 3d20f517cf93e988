"""BPE one pair at a time: the pair with the lowest rank joins, and among equals the leftmost.

Looking through the whole text for each merge would take quadratic time, so the candidates wait in
a heap. Unlike in `merge`, a new pair may go before the other occurrences of the one that made it:

>>> ranks = {("ab", "a"): 0, ("a", "b"): 1}
>>> [f"{step.left}+{step.right}" for step in single_merges("abab", ranks.get)]
['a+b', 'ab+a']
>>> merge_singly("abab", ranks.get)
['aba', 'b']
"""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from operator import add
from typing import NamedTuple

from .merge import Pair


class Merge(NamedTuple):
    rank: int
    place: int
    """The index of the first symbol in `left`."""
    middle: int
    """The index of the first symbol in `right`."""
    left: str
    right: str


def merge_singly(symbols: Sequence[str], rank_of: Callable[[Pair], int | None]) -> list[str]:
    """Return the pieces that the symbols make."""
    pieces = dict(enumerate(symbols))
    for _, place, middle, _, _ in single_merges(symbols, rank_of):
        pieces[place] += pieces.pop(middle)
    return list(pieces.values())


def single_merges(
    symbols: Sequence[str],
    rank_of: Callable[[Pair], int | None],
    join: Callable[[str, str], str] = add,
) -> Iterator[Merge]:
    """Yield the merges in the order in which they happen. A pair without a rank never joins."""
    # A linked list. A piece keeps the place of its first symbol, and its other places are emptied.
    pieces: list[str | None] = [*symbols, None]
    before = [place - 1 for place in range(len(pieces))]
    after = [place + 1 for place in range(len(pieces))]
    heap: list[Merge] = []

    def offer(place: int, middle: int) -> None:
        left, right = pieces[place], pieces[middle]
        if left is not None and right is not None and (rank := rank_of((left, right))) is not None:
            heappush(heap, Merge(rank, place, middle, left, right))

    for place in range(len(symbols)):
        offer(place, place + 1)
    while heap:
        _, place, middle, left, right = merge = heappop(heap)
        if pieces[place] != left or pieces[middle] != right:
            continue  # a better merge has taken one of the two
        yield merge
        pieces[place], pieces[middle] = join(left, right), None
        after[place] = after[middle]
        before[after[place]] = place
        offer(before[place], place)
        offer(place, after[place])
