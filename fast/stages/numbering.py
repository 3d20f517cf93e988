"""C knows each piece by a number, from 0 on with no gaps. For most models the number is the id."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from operator import eq

from ...reference.fork_safety import lazy
from ...reference.pipeline import Entry, Pipeline


class Numbering:
    def __init__(self, pipeline: Pipeline) -> None:
        """Number the entries that have ids, in order of id. Any others follow when they are met."""
        vocab = self._vocab = pipeline.model.vocab
        others = [(piece, id_) for piece, id_ in pipeline.other_entries if id_ is not None]
        pieces = [*vocab, *(piece for piece, _ in others)]
        ids = [*vocab.values(), *(id_ for _, id_ in others)]
        self.known_count = len(ids)
        self.pieces: list[str] = pieces
        self.ids: list[int | None] = list(ids)
        order: Sequence[int] = range(len(ids))
        self._counts_up = all(map(eq, ids, order))  # as in most files, which need no sorting
        if not self._counts_up:
            order = sorted(order, key=ids.__getitem__)
            self.pieces = list(map(pieces.__getitem__, order))
            self.ids = list(map(ids.__getitem__, order))
            self._counts_up = all(map(eq, self.ids, count()))

        self.of_piece: Mapping[str, int] = vocab
        """The number of each piece of the model's own vocabulary."""
        self._others: dict[tuple[str, int | None], int] = {entry: entry[1] for entry in others}
        if not self._counts_up:
            numbers = sorted(range(len(ids)), key=order.__getitem__)
            self.of_piece = dict(zip(vocab, numbers, strict=False))
            self._others = dict(zip(others, numbers[len(vocab) :], strict=True))

    def of_entry(self, entry: Entry) -> int:
        if entry.id is not None and self._vocab.get(entry.piece) == entry.id:
            return self.of_piece[entry.piece]
        if entry not in self._others:
            self._others[entry] = len(self.pieces)
            self.pieces.append(entry.piece)
            self.ids.append(entry.id)
        return self._others[entry]

    def of_id(self, id_: int) -> int:
        return id_ if self._counts_up and 0 <= id_ < self.known_count else self.number_of_id[id_]

    def of_pieces(self, pieces: Iterable[str], stand_in: int | None) -> list[int]:
        """A piece that the vocabulary lacks gets a number too, and has the id `stand_in`."""
        pieces = list(pieces)
        try:
            return list(map(self.of_piece.__getitem__, pieces))
        except KeyError:
            return [self.of_entry(Entry(p, self._vocab.get(p, stand_in))) for p in pieces]

    def matchable(self) -> list[str]:
        """Return the pieces by number, with "" for each that is not in the model's vocabulary."""
        pieces = self.pieces.copy()
        for number in self._others.values():
            pieces[number] = ""
        return pieces

    @property
    def numbers_are_ids(self) -> bool:
        """Whether each piece that has an id has it as its number too."""
        return self._counts_up and all(id_ is None for id_ in self.ids[self.known_count :])

    @lazy
    def number_of_id(self) -> Mapping[int | None, int]:
        return dict(zip(self.ids, range(self.known_count), strict=False))
