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

from dataclasses import dataclass

from ...algorithms.merge import Pair
from ...algorithms.merge_singly import merge_singly
from ..drawings.merges import Merging, whole_word_step
from ..drawings.notes import say
from ..drawings.panel import Panel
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

    def explain(self, word: str) -> Panel:
        about = (
            "A piece's rank is its id: training made the pieces in that order, the most frequent "
            "first. In each word, the neighbours that spell the lowest rank join first."
        )
        if word in self.vocab:
            return Panel("Merges", about, [whole_word_step(word, word)])
        merging = Merging(self.rank_of, "no two neighbours spell a piece of the vocabulary")
        symbols = [Token(character, None, at, at + 1) for at, character in enumerate(word)]
        start = say("{} is no piece, so merging starts from single characters.", word)
        steps = [
            *merging.steps(word, symbols, start),
            *self.explain_fallback(word, self.tokenize(word)),
        ]
        return Panel("Merges", about, steps)
