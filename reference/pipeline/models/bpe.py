"""BPE with a list of merges, as GPT-2 and most of today's models have it.

algorithms/merge.py explains it. After `ByteLevel` a word's characters are its bytes, and this is
then byte-level BPE.

>>> model = BpeModel({"a": 0, "b": 1, "ab": 2}, {("a", "b"): 0})
>>> [tuple(token) for token in model.tokenize("aab")]
[('a', 0, 0, 1), ('ab', 2, 1, 3)]
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

from ...algorithms.merge import Pair, merge
from ...algorithms.merge_singly import merge_singly, single_merges
from ...fork_safety import lazy
from ..cutting import CutRule, pairs_in
from ..drawings.merges import round_steps, single_steps
from ..drawings.panel import Panel, Step, bars_of
from ..tokens import Token
from .base import Model


class MergeIds(NamedTuple):
    """Merges as the ids of their two pieces and of their result, the best first.

    A list of several hundred thousand loads far more quickly in this form than as a dict of pairs.
    """

    lefts: Sequence[int]
    rights: Sequence[int]
    results: Sequence[int]


@dataclass(frozen=True, eq=False, repr=False)
class BpeModel(Model):
    merges: Mapping[Pair, int] | MergeIds
    """The rank of each pair. No two have the same."""
    _: KW_ONLY
    in_rounds: bool = False
    """Whether a round joins every occurrence of its pair, or pairs join one at a time."""
    looks_up_last: bool = False
    """Whether merging ignores the vocabulary. A piece that it lacks has only the unknown's id."""
    fuse_unknown: bool = False
    """Whether unknown characters in a row share one unknown piece."""
    whole_words: Collection[str] = ()
    """Words that are one piece as they stand, whatever the merges would make of them."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Words that are one piece, which the vocabulary spells in another way."""

    def __post_init__(self) -> None:
        if isinstance(self.merges, Mapping) and len({*self.merges.values()}) < len(self.merges):
            raise ValueError("two merges have the same rank")

    @lazy
    def ranks(self) -> Mapping[Pair, int]:
        if not isinstance(self.merges, MergeIds):
            return self.merges
        piece_of = {id_: piece for piece, id_ in self.vocab.items()}
        if strays := set().union(*self.merges) - piece_of.keys():
            raise ValueError(f"a merge has the id {min(strays)}, which is not in the vocabulary")
        pairs = zip(self.merges.lefts, self.merges.rights, strict=True)
        return {(piece_of[left], piece_of[right]): rank for rank, (left, right) in enumerate(pairs)}

    def tokenize(self, word: str) -> list[Token]:
        if whole := self.whole_word(word):
            return [self._token(whole, 0, len(word))]
        symbols = self.symbols(word)
        spelled = [symbol.piece for symbol in symbols]
        if self.in_rounds:
            return self._joined(symbols, merge(spelled, self.ranks))
        return self._joined(symbols, merge_singly(spelled, self.ranks.get))

    def whole_word(self, word: str) -> str | None:
        return word if word in self.whole_words else self.aliases.get(word)

    def symbols(self, word: str) -> list[Token]:
        """Return the tokens that merging starts from."""
        symbols: list[Token] = []
        fuses = self.fuse_unknown and self.fallback.unknown and not self.fallback.byte_entries
        for at, character in enumerate(word):
            if character in self.vocab or self.looks_up_last:
                symbols.append(self._token(character, at, at + 1))
            elif fuses and at and word[at - 1] not in self.vocab:
                symbols[-1] = symbols[-1]._replace(end=at + 1)
            else:
                symbols += self.fallback.tokens(character, at)
        return symbols

    def _joined(self, symbols: list[Token], pieces: list[str]) -> list[Token]:
        """Find the symbols that each piece was made of. It stands for all their characters."""
        tokens, rest = [], iter(symbols)
        for piece in pieces:
            first = last = next(rest)
            length = len(first.piece)
            while length < len(piece):
                last = next(rest)
                length += len(last.piece)
            tokens.append(first if first is last else self._token(piece, first.start, last.end))
        return tokens

    def _token(self, piece: str, start: int, end: int) -> Token:
        unknown = self.fallback.unknown
        return Token(piece, self.vocab.get(piece, unknown.id if unknown else None), start, end)

    def cut_rule(self) -> CutRule | None:
        if self.whole_words or self.aliases or self.looks_up_last:
            return None
        # Both have pieces, so they start as neighbours, and a merge across them would spell `ab`.
        inside = pairs_in(self.vocab)
        return lambda a, b: a in self.vocab and b in self.vocab and (a, b) not in inside

    def explain(self, words: Iterable[str]) -> list[Panel]:
        steps: list[Step] = []
        for word in words:
            symbols = [symbol.piece for symbol in self.symbols(word)]
            if whole := self.whole_word(word):
                steps.append(Step(whole, bars_of([whole]), "one piece as it stands"))
            elif self.in_rounds:
                steps += round_steps(symbols, self.ranks)
            else:
                steps += single_steps(symbols, single_merges(symbols, self.ranks.get))
        about = "In each word, the listed pair with the lowest rank joins, until none is left."
        return [Panel("Merges", about, steps)]

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        """Yield the runs in which a merge overlaps itself, so that the left one must win."""
        for left, right in sorted(self.ranks, key=self.ranks.__getitem__):
            if left == right and (unit := examples.get(left)):
                yield from (unit * 3, unit * 5, f" {unit * 3}", f"{unit * 4}x")
        yield from super().hard_texts(examples)
