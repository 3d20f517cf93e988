"""Byte pair encoding (BPE): build a word's pieces by joining neighbours.

Training finds the most frequent pair of neighbouring pieces in a corpus, joins it into a new
piece, and repeats. The list of those merges is the model, and a merge's place in the list is its
rank. Encoding replays them on one word: start from single characters, join the pair with the
lowest rank, and go on until no pair in the word is on the list.

>>> ranks = {("a", "n"): 0, ("b", "an"): 1, ("an", "a"): 2}
>>> merge("banana", ranks)
['ban', 'ana']

    b a n a n a     `a n` has the lowest rank, and both occurrences join
    b an an a       `b an` (1) goes before `an a` (2)
    ban an a        `an a`
    ban ana         no listed pair is left

A round joins every occurrence of its pair before any new pair is looked at. For a trained list
that is the same as joining one pair at a time, because a piece is always made before it is used.
For a list that is out of order it is not. One at a time, this would give `aba b`:

>>> merge("abab", {("ab", "a"): 0, ("a", "b"): 1})
['ab', 'ab']
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

Pair = tuple[str, str]


def merge(word: Sequence[str], ranks: Mapping[Pair, int]) -> list[str]:
    """Return the pieces of a word, which is given as its characters or other first symbols."""
    pieces = list(word)
    for _, after_round in rounds(pieces, ranks):
        pieces = after_round
    return pieces


def rounds(pieces: list[str], ranks: Mapping[Pair, int]) -> Iterator[tuple[Pair, list[str]]]:
    """Yield each round's pair, and the pieces that the round leaves."""
    while listed := [pair for pair in pairwise(pieces) if pair in ranks]:
        best = min(listed, key=lambda pair: ranks[pair])
        pieces = join_everywhere(best, pieces)
        yield best, pieces


def join_everywhere(pair: Pair, pieces: list[str], result: str | None = None) -> list[str]:
    """Join each occurrence of a pair. Where two overlap, the left one wins.

    `result` spells the new piece, if that is not just the two end to end.

    >>> join_everywhere(("a", "a"), ["a", "a", "a"])
    ['aa', 'a']
    """
    joined: list[str] = []
    for piece in pieces:
        if joined and (joined[-1], piece) == pair:
            joined[-1] = result or joined[-1] + piece
        else:
            joined.append(piece)
    return joined
