"""SentencePiece's BPE, which has scores in place of a list of merges.

algorithms/merge_by_score.py explains it. With no scores nothing merges, and each character is a
piece: that is SentencePiece's type `char`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...algorithms.merge import Pair
from ...algorithms.merge_by_score import merge_by_score, rank_by_score
from ...algorithms.trie import Trie
from ...fork_safety import lazy
from ..cutting import CutRule, pairs_in
from ..drawings.merges import Merging
from ..drawings.notes import say
from ..drawings.panel import Panel, Step, bars_of
from ..segment import end_to_end
from ..tokens import Token
from .base import Model
from .traps import near_symbols, overlapping_ties


@dataclass(frozen=True, eq=False, repr=False)
class ScoredBpeModel(Model):
    scores: Mapping[str, float]
    """The pieces that merging may make. One that the vocabulary lacks is *unused*."""
    symbols: frozenset[str] = frozenset()
    """User-defined pieces. They are taken whole from the text, and join nothing."""

    @lazy
    def ranks(self) -> Mapping[str, int]:
        return rank_by_score(self.scores)

    @lazy
    def unused(self) -> frozenset[str]:
        return frozenset(self.scores.keys() - self.vocab.keys())

    def tokenize(self, word: str) -> list[Token]:
        pieces = merge_by_score(self.first_symbols(word), self.ranks, self.symbols, self.unused)
        return self.look_up(pieces)

    def first_symbols(self, word: str) -> list[str]:
        """Split a word into user-defined symbols and single characters."""
        symbols, start = [], 0
        while start < len(word):
            symbols.append(self._symbol_trie.longest(word, start) or word[start])
            start += len(symbols[-1])
        return symbols

    @lazy
    def _symbol_trie(self) -> Trie[str]:
        return Trie(self.symbols)

    def cut_rule(self) -> CutRule | None:
        # An unused piece falls apart as it was last made, anywhere in the text.
        if any(len(piece) > 1 for piece in self.unused):
            return None
        # No merge joins the sides if no piece holds the pair, and each side's keep their order.
        inside = pairs_in(self.vocab)
        return lambda a, b: (a, b) not in inside

    def explain(self, word: str) -> Panel:
        def rank_of(pair: Pair) -> int | None:
            return self.ranks.get("".join(pair)) if self.symbols.isdisjoint(pair) else None

        def placed(pieces: list[str]) -> list[Token]:
            spans = zip(pieces, end_to_end(pieces), strict=True)
            return [Token(piece, None, *span) for piece, span in spans]

        symbols = self.first_symbols(word)
        start = say("Merging starts from single characters.")
        stops = "no two neighbours spell a piece of the vocabulary"
        if whole := [symbol for symbol in symbols if symbol in self.symbols]:
            start += say(" A user-defined piece, such as {}, is taken whole.", whole[0])
            stops += ", or else one of them is user-defined"
        steps = [*Merging(rank_of, stops, scores=self.scores).steps(word, placed(symbols), start)]
        merged = merge_by_score(symbols, self.ranks, self.symbols)
        if unused := [piece for piece in merged if piece in self.unused and len(piece) > 1]:
            pieces = merge_by_score(symbols, self.ranks, self.symbols, self.unused)
            note = say(
                "A piece that is marked as unused, such as {}, falls apart again.", unused[0]
            )
            steps.append(Step(word, bars_of(placed(pieces), "new"), note))
        about = (
            "Training gave each piece a score: the earlier it made the piece, the higher. The "
            "neighbours that spell the piece with the highest score join first."
        )
        return Panel("Merges", about, steps + self.explain_fallback(word, self.tokenize(word)))

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        yield from near_symbols(sorted(self.symbols), self)
        yield from super().hard_texts(examples)
        yield from overlapping_ties(self.scores, examples)
