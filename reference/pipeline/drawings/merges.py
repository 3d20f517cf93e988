"""BPE's merges: a step for each, with the pairs that it went before."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import add

from ...algorithms.merge import Pair, rounds
from ...algorithms.merge_singly import single_merges
from ..tokens import Token
from .notes import Note, Row, Table, counted, say
from .panel import Bar, Step, bars_of, parts

Neighbours = tuple[Token, Token]


@dataclass(frozen=True)
class Merging:
    """How one kind of BPE chooses a pair, and the words for it."""

    rank_of: Callable[[Pair], int | None]
    stops: str
    """Why no more pairs join."""
    join: Callable[[str, str], str] = add
    round_ranks: Mapping[Pair, int] | None = None
    """The ranks, if a round joins every occurrence of its pair."""
    scores: Mapping[str, float] | None = None
    """If the ranks come from scores, it is the scores that are shown."""

    def steps(self, word: str, symbols: Sequence[Token], start: Note) -> Iterator[Step]:
        """`start` says what the symbols are."""
        if not symbols:
            return
        pieces = list(symbols)
        for after in self._history(symbols):
            pieces = after
        # What no merge reaches across can be merged apart, with the same result.
        cuts = {right.start for left, right in pairwise(pieces) if left.end <= right.start}
        unlisted = {pair[1].start for pair in pairwise(symbols) if self._rank(pair) is None}
        spans = list(parts(len(word), cuts, unlisted))
        if len(spans) > 1:
            start += say(" No merge reaches out of this part, so it is shown by itself.")
        for first, end in spans:
            if own := [symbol for symbol in symbols if first <= symbol.start < end]:
                yield from (step.cropped(first, end) for step in self._steps(word, own, start))
        if len(spans) > 1:
            note = say(f"The parts together are {counted(len(pieces), 'piece')}.")
            yield Step(word, bars_of(pieces, "new"), note)

    def _steps(self, word: str, pieces: list[Token], start: Note) -> Iterator[Step]:
        if len(pieces) == 1:
            start = say("{} has no neighbour to join.", pieces[0].piece)
        yield Step(word, bars_of(pieces, "new"), start)
        for after in self._history(pieces):
            yield self._merge_step(word, pieces, after)
            pieces = after
        if len(pieces) > 1:
            pairs = list(pairwise(pieces))
            bars = bars_of(pieces, "new") + [self._rival(pair) for pair in pairs]
            rows = [self._row(pair) for pair in pairs]
            note = say(f"Merging stops at {len(pieces)} pieces: {self.stops}.")
            yield Step(word, bars, note, Table.of(("pair", self._measure), rows))

    def _merge_step(self, word: str, before: list[Token], after: list[Token]) -> Step:
        ranked = [pair for pair in pairwise(before) if self._rank(pair) is not None]
        ranked.sort(key=lambda pair: self._rank(pair) or 0)
        best, old = ranked[0], set(before)
        made = [token for token in after if token not in old]
        joined = {(token.start, token.end) for token in made}
        rivals = [pair for pair in ranked[1:] if (pair[0].start, pair[1].end) not in joined]

        value = self._value(best)
        bars = [
            Bar(t.start, t.end, t.piece, "new", value)
            if t in made
            else Bar(t.start, t.end, t.piece)
            for t in after
        ]
        bars += sorted(map(self._rival, rivals))
        if rivals:
            why = f"has the {'lowest rank' if self.scores is None else 'highest score'}, {value}"
        else:
            why = f"is the only pair with a {self._measure}, {value}"
        note = say(f"{{}} {why}, so it becomes {{}}.", _named(best), made[0].piece)
        if len(made) > 1:
            note += say(f" It joins in all {len(made)} places at once.")
        if rivals and self._rank(rivals[0]) == self._rank(best):
            note += say(" Among equals, the leftmost goes first.")
        if len(after) == 1:
            note += say(" One piece is left, so merging stops.")
        rows = [self._row(best)._replace(wins=True), *map(self._row, rivals)]
        return Step(word, bars, note, Table.of(("pair", self._measure), rows))

    def _history(self, symbols: Sequence[Token]) -> Iterator[list[Token]]:
        """Run the algorithm, and yield the pieces after each merge or round."""
        spelled = [symbol.piece for symbol in symbols]
        if self.round_ranks is None:
            by_place = dict(enumerate(symbols))
            for _, place, middle, _, _ in single_merges(spelled, self.rank_of, self.join):
                by_place[place] = self._joined(by_place[place], by_place.pop(middle))
                yield list(by_place.values())
            return
        tokens = list(symbols)
        for _, pieces in rounds(spelled, self.round_ranks):
            rest = iter(tokens)
            tokens = [
                token if token.piece == piece else self._joined(token, next(rest))
                for piece, token in zip(pieces, rest, strict=False)
            ]
            yield tokens

    def _joined(self, left: Token, right: Token) -> Token:
        return Token(self.join(left.piece, right.piece), None, left.start, right.end)

    def _rank(self, pair: Neighbours) -> int | None:
        return self.rank_of((pair[0].piece, pair[1].piece))

    @property
    def _measure(self) -> str:
        return "rank" if self.scores is None else "score"

    def _value(self, pair: Neighbours) -> str:
        if (rank := self._rank(pair)) is None:
            return "none"
        if self.scores is None:
            return str(rank)
        return f"{self.scores[pair[0].piece + pair[1].piece]:.7g}"

    def _rival(self, pair: Neighbours) -> Bar:
        left, right = pair
        is_listed = self._rank(pair) is not None
        label = self.join(left.piece, right.piece) if is_listed else left.piece + right.piece
        return Bar(left.start, right.end, label, "tried", self._value(pair))

    def _row(self, pair: Neighbours) -> Row:
        return Row(_named(pair), (self._value(pair),))


def _named(pair: Neighbours) -> Note:
    return say("{} + {}", pair[0].piece, pair[1].piece)


def whole_word_step(word: str, piece: str) -> Step:
    note = say("{} is in the vocabulary, and this model takes such a word without merging.", piece)
    return Step(word, [Bar(0, len(word), piece, "new")], note)
