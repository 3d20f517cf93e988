"""`trim_offsets` of `tokenizers` 0.2x: a token's offsets leave out the spaces at its ends.

It comes after the windows are made, since it spares the first token of each.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..algorithms.byte_alphabet import spell
from ..batch import Batch
from ..pipeline import Pipeline
from ..unicode.components import whitespace

Spaces = NDArray[np.int32]
"""For each token, how many spaces it starts with, and how many it ends with."""


class Trim(NamedTuple):
    spaces: list[Spaces]
    """For the texts, and perhaps for their pairs."""
    spares_prefix: bool
    """Whether a text's first token keeps a single leading space, which may have been added."""

    def apply(self, spans: NDArray[np.uint32], spaces: Spaces, firsts: NDArray[np.int64]) -> None:
        """`firsts` has the index of each token that opens a part of a row."""
        (start, end), (leading, trailing) = spans.T, spaces.T
        if self.spares_prefix:
            is_first = start == 0
            is_first[firsts] = True
            leading = np.where(is_first & (leading == 1), 0, leading)
        start[:] = np.minimum(start + leading, end)
        end[:] = np.where(end >= trailing, np.maximum(end - trailing, start), end)


class SpaceCounter:
    """Counts the spaces at each end of a model's tokens, for `Trim`."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._spaces = whitespace() + spell(b" ")
        added = pipeline.all_added_tokens
        self._swallowing = [t.id for t in added if (t.lstrip or t.rstrip) and t.id is not None]
        texts = {**pipeline.piece_of, **{t.id: t.text for t in added if t.id is not None}}
        ids = sorted(texts)
        # With no gaps among the ids, each is its own row in `_counts`, and needs no search.
        self._ids = None if len(ids) == pipeline.vocab_size else np.array(ids)
        self._counts = np.array([self._count(texts[id_]) for id_ in ids], np.int32).reshape(-1, 2)

    def _count(self, text: str) -> tuple[int, int]:
        left, right = text.lstrip(self._spaces), text.rstrip(self._spaces)
        return len(text) - len(left), len(text) - len(right)

    def spaces_in(self, batch: Batch, texts: Sequence[str]) -> Spaces:
        """The batch has one row for each text, and no template."""
        assert batch.spans is not None
        numbers = batch.ids if self._ids is None else self._ids.searchsorted(batch.ids)
        counts: Spaces = self._counts.take(numbers, axis=0)
        # The spaces that an added token swallows are not in its piece, so the text must show them.
        for at in np.flatnonzero(np.isin(batch.ids, self._swallowing)):
            text = texts[int(batch.offsets.searchsorted(at, "right")) - 1]
            counts[at] = self._count(text[slice(*batch.spans[at])])
        return counts
