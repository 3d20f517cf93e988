"""The unigram model. algorithms/unigram.py explains it.

sentencepiece and `tokenizers` run it differently. sentencepiece has no pre-tokenizer, so its one
word is the whole segment, and its 32-bit sum runs on from the first character to the last.
`tokenizers` starts each word from zero, with 64 bits.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import groupby, islice

from ...algorithms.unigram import Unigram, best_last_edges, best_path
from ...fork_safety import lazy
from ..cutting import CutRule, pairs_in
from ..drawings.lattice import LatticeDrawing
from ..drawings.panel import Panel
from ..tokens import Token
from .base import Fallback, Model
from .traps import near_symbols, overlapping_ties

UNKNOWN_PENALTY = 10
"""How far below the lowest piece an unknown character scores, in both libraries."""


@dataclass(frozen=True, eq=False, repr=False)
class UnigramModel(Model):
    scores: Sequence[float]
    """By id."""
    unknown_score: float
    _: KW_ONLY
    precise: bool = True
    """Whether sums have 64 bits. If not, the scores must be 32-bit floats."""
    fuse_unknown: bool = False
    """Whether a run of unknown characters, and of the unknown piece's text, is one piece."""

    @lazy
    def _score_of(self) -> Mapping[str, float]:
        return {piece: self.scores[id_] for piece, id_ in self.vocab.items()}

    @lazy
    def _unigram(self) -> Unigram:
        return Unigram(self._score_of, self.unknown_score)

    @property
    def lacks_unknown(self) -> bool:
        """Whether the model has no id for unknown text.

        As in `tokenizers`, a word then fails once the best way to any place in it ends in an
        unknown character, even if the best way through the whole word avoids that.
        """
        return self.fallback.unknown is not None and self.fallback.unknown.id is None

    def tokenize(self, word: str) -> list[Token]:
        if self.lacks_unknown:
            edges = best_last_edges(self._unigram.lattice(word), precise=self.precise).values()
            if any(word[start:end] not in self.vocab for start, end, _ in edges):
                return Fallback(self.fallback.unknown).tokens(word, 0)
        path = best_path(self._unigram.lattice(word), precise=self.precise)
        pieces = [word[start:end] for start, end, _ in path]
        if not self.fuse_unknown:
            return self.look_up(pieces)
        fused: list[str] = []
        for is_unknown, group in groupby(pieces, self._is_unknown):
            run = list(group)
            fused += ["".join(run)] if is_unknown else run
        return self.look_up(fused)

    def _is_unknown(self, piece: str) -> bool:
        unknown = self.fallback.unknown
        return piece not in self.vocab or (unknown is not None and self.vocab[piece] == unknown.id)

    def missing(self, piece: str) -> Exception:
        return ValueError("the text has a character without a piece, and the model has no unk_id")

    def prefix_rule(self) -> CutRule:
        # Every path passes a place that no piece reaches across. The sum so far can change how
        # later ones round, but nothing later changes the best way there.
        inside = pairs_in(self.vocab)
        in_unknown = self.fallback.unknown.piece if self.fallback.unknown else ""

        def is_known(character: str) -> bool:  # so that no run of unknown text goes on across
            return character in self.vocab and character not in in_unknown

        return lambda a, b: (a, b) not in inside and (is_known(a) or is_known(b))

    def explain(self, word: str) -> Panel:
        about = (
            "A piece's score is the logarithm of its probability, so the likeliest cutting has the "
            "highest sum. From left to right, each place keeps only its best way from the start."
        )
        lattice = list(self._unigram.lattice(word))
        steps = LatticeDrawing(word, lattice, self.vocab, precise=self.precise).steps()
        return Panel("Lattice", about, [*steps, *self.explain_fallback(word, self.tokenize(word))])

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        yield from near_symbols((), self)
        ties = [*super().hard_texts(examples), *overlapping_ties(self._score_of, examples)]
        yield from ties
        if not self.precise:
            # Which way a near tie goes depends on how the sum so far rounds.
            for count in 100, 1000, 4000:  # the last passes 100,000, where the sum starts anew
                yield " ".join(islice((ties[:2000] or ["a"]) * count, count))
