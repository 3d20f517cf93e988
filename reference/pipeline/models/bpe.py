"""BPE with a list of merges, as GPT-2 and most of today's models have it.

algorithms/merge.py explains it. After `ByteLevel` a word's characters are its bytes, and this is
then byte-level BPE.

>>> model = BpeModel({"a": 0, "b": 1, "ab": 2}, {("a", "b"): 0})
>>> [token[:4] for token in model.tokenize("aab")]
[('a', 0, 0, 1), ('ab', 2, 1, 3)]

Some models mark where a piece stands in its word. CLIP's last character has a suffix:

>>> model = BpeModel({"a": 0, "a</w>": 1, "aa</w>": 2}, {("a", "a</w>"): 0}, suffix="</w>")
>>> [token.piece for token in model.tokenize("aaa")]
['a', 'aa</w>']
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

from ...algorithms.merge import Pair, merge
from ...algorithms.merge_singly import Merge, single_merges
from ...fork_safety import lazy
from ..cutting import CutRule, pairs_in
from ..drawings.merges import Merging, whole_word_step
from ..drawings.notes import say
from ..drawings.panel import Panel
from ..drawings.unknown import unlisted_steps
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
    prefix: str = ""
    """What each character but a word's first has before it, such as `##`."""
    suffix: str = ""
    """What a word's last character has after it, such as `</w>`."""
    looks_up_last: bool = False
    """Whether the vocabulary is asked only once merging is over, as in GPT-2's own code.

    A piece that it lacks then keeps its spelling, with the unknown piece's id or with none.
    """
    fuse_unknown: bool = False
    """Whether unknown characters in a row share one unknown piece."""
    whole_words: Collection[str] = ()
    """Words that are one piece as they stand, whatever the merges would make of them."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other spellings of pieces. They count for whole words, and in a model with an affix."""

    def __post_init__(self) -> None:
        if isinstance(self.merges, Mapping) and len({*self.merges.values()}) < len(self.merges):
            raise ValueError("two merges have the same rank")
        if (self.prefix or self.suffix) and (self.in_rounds or self.looks_up_last):
            raise ValueError("BPE with a prefix or a suffix can only merge singly, and by id")

    @lazy
    def _piece_of(self) -> Mapping[int, str]:
        return {id_: piece for piece, id_ in self.vocab.items()}

    @lazy
    def synonyms(self) -> Mapping[str, str]:
        """Map each piece to the last one with its id, if some pieces share an id.

        Merges that are given as ids cannot tell such pieces apart, so one stands for them all.
        """
        if not isinstance(self.merges, MergeIds) or len(self._piece_of) == len(self.vocab):
            return {}
        return {piece: self._piece_of[id_] for piece, id_ in self.vocab.items()}

    @lazy
    def ranks(self) -> Mapping[Pair, int]:
        if not isinstance(self.merges, MergeIds):
            return self.merges
        piece_of = self._piece_of
        if strays := set().union(*self.merges) - piece_of.keys():
            raise ValueError(f"a merge has the id {min(strays)}, which is not in the vocabulary")
        pairs = zip(self.merges.lefts, self.merges.rights, strict=True)
        return {(piece_of[left], piece_of[right]): rank for rank, (left, right) in enumerate(pairs)}

    def join(self, left: str, right: str) -> str:
        """Return the piece that a listed pair becomes."""
        if isinstance(self.merges, MergeIds):
            return self._piece_of[self.merges.results[self.ranks[left, right]]]
        return left + right.removeprefix(self.prefix)

    def tokenize(self, word: str) -> list[Token]:
        if whole := self.whole_word(word):
            return [self._token(whole, 0, len(word))]
        symbols = self.symbols(word)
        spelled = [symbol.piece for symbol in symbols]
        if self.in_rounds:
            return self._joined(symbols, merge(spelled, self.ranks))
        tokens = dict(enumerate(symbols))
        for _, place, middle, left, right in self._single_merges(spelled):
            start, end = tokens[place].start, tokens.pop(middle).end
            tokens[place] = self._token(self.join(left, right), start, end)
        return list(tokens.values())

    def whole_word(self, word: str) -> str | None:
        piece = word if word in self.whole_words else self.aliases.get(word)
        return piece if piece in self.whole_words else None

    def symbol(self, character: str, *, continues: bool, ends: bool) -> str:
        """Spell the piece that a character starts as. The vocabulary may lack it."""
        if not (self.prefix or self.suffix):
            return character
        piece = self.prefix * continues + character + self.suffix * ends
        return piece if piece in self.vocab else self.aliases.get(piece, piece)

    def symbols(self, word: str) -> list[Token]:
        """Return the tokens that merging starts from."""
        symbols: list[Token] = []
        fuses = self.fuse_unknown and self.fallback.unknown and not self.fallback.byte_entries
        after_unknown = False
        for at, character in enumerate(word):
            piece = self.symbol(character, continues=at > 0, ends=at == len(word) - 1)
            is_known = piece in self.vocab or self.looks_up_last
            if is_known:
                symbols.append(self._token(piece, at, at + 1))
            elif fuses and after_unknown:
                symbols[-1] = symbols[-1]._replace(end=at + 1)
            else:
                symbols += (
                    Token(t.piece, t.id, at, at + 1) for t in self.fallback.tokens(piece, at)
                )
            after_unknown = not is_known
        if self.synonyms:
            return [
                each._replace(piece=self.synonyms.get(each.piece, each.piece)) for each in symbols
            ]
        return symbols

    def _single_merges(self, symbols: Sequence[str]) -> Iterator[Merge]:
        return single_merges(symbols, self.ranks.get, self.join)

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

    def without_affixes(self, piece: str) -> str:
        return piece.removeprefix(self.prefix).removesuffix(self.suffix) or piece

    def continues_word(self, piece: str) -> bool:
        return piece.removeprefix(self.prefix) not in (piece, "")

    def cut_rule(self) -> CutRule | None:
        if self.prefix or self.suffix or self.synonyms:
            return None
        if self.looks_up_last and not self.aliases:
            # Both chunks hold `a`, so neither is a whole word, and no merge joins `a` to `b`.
            in_whole_words = set("".join(self.whole_words))
            joined = {(left[-1:], right[:1]) for left, right in self.ranks}
            return lambda a, b: a not in in_whole_words and (a, b) not in joined
        if self.whole_words or self.looks_up_last:
            return None
        # Both have pieces, so they start as neighbours, and a merge across them would spell `ab`.
        inside = pairs_in(self.vocab)
        return lambda a, b: a in self.vocab and b in self.vocab and (a, b) not in inside

    def explain(self, word: str) -> Panel:
        about = (
            "Training made a list of merges, each time of the most frequent pair. A pair's rank is "
            "its place in that list, and in each word the pair with the lowest rank joins first."
        )
        if whole := self.whole_word(word):
            return Panel("Merges", about, [whole_word_step(word, whole)])
        start = say("Merging starts from single characters.")
        if self.prefix:
            start += say(" {} marks those that go on a word.", self.prefix)
        if self.suffix:
            start += say(" {} marks the end of the word.", self.suffix)
        stops = "no two neighbours are in the list of merges"
        merging = Merging(self.ranks.get, stops, self.join, self.ranks if self.in_rounds else None)
        symbols = self.symbols(word)
        steps = [] if self.looks_up_last else self.explain_fallback(word, symbols)
        steps += merging.steps(word, symbols, start)
        steps += unlisted_steps(word, self.tokenize(word), self.vocab, self.fallback.entries)
        return Panel("Merges", about, steps)

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        """Yield the runs in which a merge overlaps itself, so that the left one must win."""
        if self.prefix or self.suffix:  # words of one symbol, and ends that take several bytes
            yield from (
                "a",
                "é",
                "aé",
                "éa",
                "a🦊",
                "🦊a",
                "a a",
                "a.a",
                self.prefix + "a" + self.suffix,
            )
        for left, right in sorted(self.ranks, key=self.ranks.__getitem__):
            if left == right and (unit := examples.get(left)):
                yield from (unit * 3, unit * 5, f" {unit * 3}", f"{unit * 4}x")
        yield from super().hard_texts(examples)
