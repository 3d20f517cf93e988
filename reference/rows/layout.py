"""Making the rows that a model takes out of encoded texts: windows, pairs and the template.

A row is a list of runs of tokens, each from one text or from the template. All rows are planned
together as arrays, so that both halves can use this file at the speed of numpy.

>>> from ..batch import batch_of
>>> from ..pipeline import Template
>>> template = Template.of_bert(Entry("[CLS]", 101), Entry("[SEP]", 102))
>>> question, passage = batch_of([[1]]), batch_of([[5, 6, 7, 8]])
>>> rows = Layout(template.for_pair, max_length=7, stride=1).rows([question, passage])
>>> rows.tolist(), rows.sources.tolist()
([[101, 1, 102, 5, 6, 7, 102], [101, 1, 102, 7, 8, 102]], [0, 0])
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..batch import Batch
from ..pipeline import Entry
from ..pipeline.template import Slot
from ..pipeline.tokens import NO_WORD
from .trimming import Trim

Numbers = NDArray[np.int64]
NO_LIMIT = 2**62
NO_SIDE = -1
"""The texts are side 0, and their pairs side 1. This is for a token of the template."""


class Runs(NamedTuple):
    """For each row, where some tokens start in a flat array, and how many they are."""

    starts: Numbers
    lengths: Numbers


@dataclass(frozen=True)
class Layout:
    slots: Sequence[Slot]
    max_length: int | None = None
    stride: int | None = None
    types_first_only: bool = False
    """Whether only a first window takes its text's type from the template, as in `tokenizers` 0.2x.
    In the later ones a text then has type 0, and its pair type 1."""

    def __post_init__(self) -> None:
        if self.stride is not None and self.max_length is None:
            raise ValueError("stride needs a max_length")
        if self.room < 0:
            raise ValueError(
                f"max_length is {self.max_length}, but the template has {self.added} ids"
            )
        if self.stride is not None and self.stride >= self.room:
            raise ValueError(
                f"stride is {self.stride}, but must be less than the {self.room} ids that "
                "max_length leaves for text"
            )

    @property
    def added(self) -> int:
        return sum(isinstance(slot.content, Entry) for slot in self.slots)

    @property
    def room(self) -> int:
        """How many ids of a row may be text."""
        return NO_LIMIT if self.max_length is None else min(self.max_length, NO_LIMIT) - self.added

    def plan(self, sides: Sequence[Batch]) -> tuple[Numbers, list[Runs]]:
        """Return the source of each row, and what it takes from each side."""
        whole = [Runs(side.offsets[:-1], np.diff(side.offsets)) for side in sides]
        if self.stride is None:
            kept = _cut([runs.lengths for runs in whole], self.room)
            cut = [Runs(runs.starts, lengths) for runs, lengths in zip(whole, kept, strict=True)]
            return np.arange(len(sides[0])), cut
        *fixed, sliding = whole
        room = np.full(len(sides[0]), self.room) - sum(runs.lengths for runs in fixed)
        if (stuck := (sliding.lengths > room) & (room <= self.stride)).any():
            at = int(stuck.argmax())
            raise ValueError(
                f"text {at} has {fixed[0].lengths[at]} ids, which leaves too few for windows over "
                f"its pair with max_length={self.max_length} and stride={self.stride}"
            )
        sources, windows = _windows(sliding, room, self.stride)
        return sources, [*(Runs(r.starts[sources], r.lengths[sources]) for r in fixed), windows]

    def rows(
        self, sides: Sequence[Batch], ends: Sequence[Numbers] = (), trim: Trim | None = None
    ) -> Batch:
        """`sides` has the texts and perhaps their pairs, each encoded with no template.

        `ends` has the lengths of each side's texts. With it, what the template adds after a text
        has its empty span there, and not at 0.
        """
        sources, taken = self.plan(sides)
        # Each token is picked from a pool, which has the sides' tokens and then the template's.
        pool_starts = np.cumsum([0, *(len(side.ids) for side in sides)])
        added = [slot.content.id for slot in self.slots if isinstance(slot.content, Entry)]
        # These have a line for each row, with a column for each slot or each added token.
        starts, lengths = np.ones((2, len(sources), len(self.slots)), np.int64)
        added_at = np.zeros((len(sources), len(added)), np.uint32)
        last_side, added_so_far = None, 0
        for column, side in enumerate(self._side_of_slots):
            if side == NO_SIDE:
                starts[:, column] = pool_starts[-1] + added_so_far
                if ends and last_side is not None:
                    added_at[:, added_so_far] = ends[last_side][sources]
                added_so_far += 1
            else:
                starts[:, column] = pool_starts[side] + taken[side].starts
                lengths[:, column] = taken[side].lengths
                last_side = side
        runs = Runs(starts.ravel(), lengths.ravel())
        picks = indices_of(runs)

        def picked(of_sides: list[Any], of_template: Any) -> Any:
            return np.concatenate([*of_sides, of_template]).take(picks, axis=0)

        ids = picked([side.ids for side in sides], np.array(added, np.uint32))
        offsets = np.concatenate([[0], lengths.sum(axis=1).cumsum()])
        type_ids = self._types(sources, len(sides)).repeat(runs.lengths)
        if sides[0].spans is None:
            return Batch(ids, offsets, sources=sources, type_ids=type_ids)
        sequence_ids = np.tile(np.array(self._side_of_slots, np.int8), len(sources))
        sequence_ids = sequence_ids.repeat(runs.lengths)
        word_ids = picked([side.word_ids for side in sides], np.full(len(added), NO_WORD, np.int32))
        spans = picked([side.spans for side in sides], np.zeros((len(added), 2), np.uint32))
        spans[np.flatnonzero(sequence_ids == NO_SIDE)] = added_at.reshape(-1, 1)
        if trim:
            spaces = picked(trim.spaces, np.zeros((len(added), 2), np.int32))
            firsts = (runs.lengths.cumsum() - runs.lengths)[runs.lengths > 0]
            trim.apply(spans, spaces, firsts)
        traced = {"spans": spans, "word_ids": word_ids, "sequence_ids": sequence_ids}
        return Batch(ids, offsets, sources=sources, type_ids=type_ids, **traced)

    @property
    def _side_of_slots(self) -> list[int]:
        return [NO_SIDE if isinstance(c, Entry) else "AB".index(c) for c, _ in self.slots]

    def _types(self, sources: Numbers, side_count: int) -> NDArray[np.uint32]:
        """Return the type of each slot of each row."""
        types = np.tile(np.array([s.type_id for s in self.slots], np.uint32), (len(sources), 1))
        if self.types_first_only:
            sliding, is_later_window = side_count - 1, sources[1:] == sources[:-1]
            types[1:, self._side_of_slots.index(sliding)][is_later_window] = sliding
        return types.ravel()


def _cut(lengths: list[Numbers], room: int) -> list[Numbers]:
    """Of a pair, the shorter keeps up to half of the room, and the longer takes what is left."""
    if len(lengths) == 1:
        return [np.minimum(lengths[0], room)]
    first, second = lengths
    shorter = np.minimum(np.minimum(first, second), room // 2)
    longer = np.minimum(np.maximum(first, second), room - shorter)
    return [np.where(first > second, longer, shorter), np.where(first > second, shorter, longer)]


def _windows(texts: Runs, room: Numbers, stride: int) -> tuple[Numbers, Runs]:
    """Return the source and the run of each window. A text's last is the first to reach its end."""
    step = np.maximum(room - stride, 1)  # a text that fits takes no step
    counts = 1 + (np.maximum(texts.lengths - room, 0) + step - 1) // step
    sources = np.arange(len(counts)).repeat(counts)
    skipped = indices_of(Runs(np.zeros_like(counts), counts)) * step[sources]
    lengths = np.minimum(texts.lengths[sources] - skipped, room[sources])
    return sources, Runs(texts.starts[sources] + skipped, lengths)


def indices_of(runs: Runs) -> Numbers:
    """Return the indices that the runs cover, one run after another.

    >>> indices_of(Runs(np.array([7, 2]), np.array([2, 3]))).tolist()
    [7, 8, 2, 3, 4]
    """
    before = runs.lengths.cumsum() - runs.lengths
    indices: Numbers = (runs.starts - before).repeat(runs.lengths)
    indices += np.arange(len(indices))
    return indices
