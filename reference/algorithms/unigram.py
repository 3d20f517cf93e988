"""The unigram model: of all ways to cut a text into pieces, take the most probable.

A piece's score is the logarithm of its probability, so a cutting's score is a sum. Each place where
a piece fits is an edge in a *lattice*, and Viterbi's algorithm finds the best path through it: go
from left to right, and keep for each place only the best way to get there.

>>> model = Unigram({"a": -2.0, "b": -2.0, "c": -2.0, "ab": -2.5, "bc": -3.0}, unknown_score=-13.0)
>>> model.split("abcd")
['ab', 'c', 'd']

    place 1    a     -2.0
    place 2    ab    -2.5    beats  a b   -4.0
    place 3    ab c  -4.5    beats  a bc  -5.0
    place 4    ab c d  -17.5        `d` is no piece, so it takes the unknown score

The sums are 32-bit floats, as sentencepiece's are. Rounding then depends on the score so far, so a
close call in one word can go either way, depending on all the text before it.
"""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from .trie import Trie

LARGEST_SCORE = 100_000


class Edge(NamedTuple):
    start: int
    end: int
    score: float


class Unigram:
    def __init__(self, scores: Mapping[str, float], unknown_score: float) -> None:
        self._scores, self._unknown_score = scores, unknown_score
        self._trie = Trie(scores)

    def split(self, text: str) -> list[str]:
        return [text[edge.start : edge.end] for edge in best_path(self.lattice(text))]

    def lattice(self, text: str) -> Iterator[list[Edge]]:
        """Yield the edges that start at each place. One of them covers a single character."""
        for start, character in enumerate(text):
            pieces = self._trie.matches(text, start)
            edges = [Edge(start, start + len(piece), self._scores[piece]) for piece in pieces]
            if character not in self._scores:
                edges.append(Edge(start, start + 1, self._unknown_score))
            yield edges


def best_path(lattice: Iterable[list[Edge]], *, precise: bool = False) -> list[Edge]:
    """Return the edges with the highest sum."""
    last_edge = best_last_edges(lattice, precise=precise)
    path = []
    place = len(last_edge)
    while place:
        path.append(last_edge[place])
        place = last_edge[place].start
    return path[::-1]


def best_last_edges(lattice: Iterable[list[Edge]], *, precise: bool = False) -> dict[int, Edge]:
    """Return how the best way to each place ends. In a tie, the longest last piece wins.

    `precise` sums have 64 bits, as in Hugging Face's `tokenizers`.
    """
    rounded = float if precise else float32
    ahead = {0: 0.0}  # the best score for each place that has been reached but not yet left
    last_edge: dict[int, Edge] = {}
    for start, edges in enumerate(lattice):
        so_far = ahead.pop(start)
        # A large 32-bit sum has few digits left for small scores, so it starts again from zero.
        if abs(so_far) > LARGEST_SCORE and not precise:
            ahead = {place: float32(score - so_far) for place, score in ahead.items()}
            so_far = 0.0
        for edge in edges:
            score = rounded(so_far + edge.score)
            if edge.end not in ahead or score > ahead[edge.end]:
                ahead[edge.end], last_edge[edge.end] = score, edge
    return last_edge


def float32(number: float) -> float:
    return array("f", [number])[0]
