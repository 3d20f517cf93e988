"""tiktoken's BPE, which has no list of merges: a piece's id is also its rank.

A word that is a piece stays whole. In any other, the two neighbours that together spell the piece
of the lowest rank join, the leftmost first, until no two spell a piece.

>>> model = RankedBpeModel({"a": 0, "b": 1, "c": 2, "bc": 3, "ab": 4, "abc": 5, "cca": 6})
>>> [token.piece for token in model.tokenize("abcab")]  # b+c, then a+b at the end, then a+bc
['abc', 'ab']

No two pieces spell `cca`, so it is only ever a whole word:

>>> [[token.piece for token in model.tokenize(word)] for word in ("cca", "ccac")]
[['cca'], ['c', 'c', 'a', 'c']]
"""

from collections.abc import Iterable
from dataclasses import dataclass

from ...algorithms.merge import Pair
from ...algorithms.merge_singly import merge_singly, single_merges
from ..drawings.merges import single_steps
from ..drawings.panel import Panel, Step, bars_of
from ..tokens import Token
from .base import Model


@dataclass(frozen=True, eq=False, repr=False)
class RankedBpeModel(Model):
    """Each character of a word must be a piece. After `ByteLevel` those are its bytes."""

    def tokenize(self, word: str) -> list[Token]:
        return self.look_up([word] if word in self.vocab else merge_singly(word, self.rank_of))

    def rank_of(self, pair: Pair) -> int | None:
        left, right = pair
        return self.vocab.get(left + right)

    def explain(self, words: Iterable[str]) -> list[Panel]:
        steps: list[Step] = []
        for word in words:
            if word in self.vocab:
                steps.append(Step(word, bars_of([word]), "one piece as it stands"))
            else:
                steps += single_steps(word, single_merges(word, self.rank_of))
        about = "In a word that is no piece, the neighbours that spell the lowest rank join first."
        return [Panel("Merges", about, steps)]
