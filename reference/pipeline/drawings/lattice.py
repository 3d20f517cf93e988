"""The unigram model's search for the best path, a step for each place in the word."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain

from ...algorithms.unigram import Edge, best_last_edges
from .notes import Row, Table, counted, say
from .panel import Bar, Look, Step, parts


class LatticeDrawing:
    def __init__(
        self, word: str, lattice: Sequence[list[Edge]], vocab: Container[str], *, precise: bool
    ) -> None:
        self._word, self._vocab = word, vocab
        self._last = best_last_edges(lattice, precise=precise)
        self._edges = list(chain(*lattice))
        self._ending_at: defaultdict[int, list[Edge]] = defaultdict(list)
        for edge in self._edges:
            self._ending_at[edge.end].append(edge)
        self._sums = [0.0]
        for place in range(1, len(word) + 1):
            self._sums.append(self._sum_by(self._last[place]))

    def steps(self) -> Iterator[Step]:
        length = len(self._word)
        path = self._way_to(length)
        crossed = {place for edge in self._edges for place in range(edge.start + 1, edge.end)}
        cuts = {edge.start for edge in path}
        spans = list(parts(length, cuts, cuts - crossed))
        for start, end in spans:
            yield from (self._place_step(place, start, end) for place in range(start + 1, end + 1))
            own = [edge for edge in path if start <= edge.start < end]
            losers = (e for e in self._edges if start <= e.start < end and e not in own)
            bars = self._bars(own, "new") + self._bars(losers, "tried")
            if len(spans) > 1:
                note = "The best path through this part, above the pieces that it passed over."
            else:
                note = (
                    "From the end, each place's best last piece leads back to the start. That is "
                    f"the best path, with the sum {self._sums[-1]:.2f}."
                )
            yield Step(self._word, bars, say(note)).cropped(start, end)
        if len(spans) > 1:
            pieces = counted(len(path), "piece")
            note = f"The whole path has {pieces}, and the sum {self._sums[-1]:.2f}."
            yield Step(self._word, self._bars(path, "new"), say(note))

    def _place_step(self, place: int, start: int, end: int) -> Step:
        best = self._last[place]
        rivals = [edge for edge in self._ending_at[place] if edge != best]
        rivals.sort(key=self._sum_by, reverse=True)
        piece, total = self._piece(best), f"{self._sums[place]:.2f}"
        if piece not in self._vocab:
            note = say(
                f"{{}} is no piece. So that the path can go on, it gets the score "
                f"{best.score:.2f}, far below any piece's.",
                piece,
            )
        elif rivals:
            note = say(
                f"{len(rivals) + 1} pieces end here. Each adds its score to the best sum before "
                f"it, and {{}} gives the highest: {total}.",
                piece,
            )
        else:
            note = say(f"Only {{}} ends here, so the best sum to here is {total}.", piece)
        if rivals and f"{self._sum_by(rivals[0]):.2f}" == total:
            note += say(" Later digits decide, and in a true tie the longest piece wins.")

        first = min(start, *(edge.start for edge in self._ending_at[place]))
        bars = self._bars(self._way_to(best.start, first), "kept") + self._bars([best], "new")
        bars += self._bars(rivals, "tried")
        rows = [self._row(edge, wins=edge == best) for edge in (best, *rivals)]
        table = Table.of(("last piece", "before", "score", "sum"), rows)
        return Step(self._word, bars, note, table).cropped(first, end)

    def _way_to(self, place: int, first: int = 0) -> list[Edge]:
        """Follow the best edges back from a place, as far as `first`."""
        way = []
        while place > first:
            way.append(self._last[place])
            place = way[-1].start
        return way[::-1]

    def _sum_by(self, edge: Edge) -> float:
        return self._sums[edge.start] + edge.score

    def _piece(self, edge: Edge) -> str:
        return self._word[edge.start : edge.end]

    def _bars(self, edges: Iterable[Edge], look: Look) -> list[Bar]:
        return [Bar(e.start, e.end, self._piece(e), look, f"{e.score:.1f}") for e in edges]

    def _row(self, edge: Edge, *, wins: bool) -> Row:
        numbers = self._sums[edge.start], edge.score, self._sum_by(edge)
        return Row(say("{}", self._piece(edge)), tuple(f"{n:.2f}" for n in numbers), wins)
