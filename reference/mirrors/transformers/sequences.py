"""The texts of one call, encoded. Offsets and word ids are found only if someone asks for them."""

import os
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from ...batch import Batch
from ...engine import Engine
from ...fork_safety import lazy
from ...pipeline import Span
from ...rows.trimming import Spaces, Trim

WORTH_THREADS = 1 << 16  # characters
SMALL_INTS = np.arange(1 << 15).astype(object)
OFF = ("", "off", "false", "f", "no", "n", "0")
TRACED: WeakSet[Engine] = WeakSet()
"""The engines that have been asked for offsets or word ids."""


class Sequences:
    """A *sequence* is one text, or one list of given words, each of which is encoded alone."""

    def __init__(
        self, engine: Engine, given: Sequence[Any], *, as_words: bool, parse_special: bool
    ) -> None:
        self.engine, self.parse_special = engine, parse_special
        self.texts: Sequence[str] = tuple(chain.from_iterable(given)) if as_words else given
        self._as_words = as_words
        self.first_texts: Sequence[int] = (
            list(accumulate(map(len, given), initial=0)) if as_words else range(len(given) + 1)
        )
        """Where each sequence starts in `texts`, and where the last one ends."""
        self._tokens: dict[int, list[str]] = {}
        self.ids = self._encode()
        if as_words:
            runs = (self.ids[start:end] for start, end in pairwise(self.first_texts))
            self.ids = [list(chain.from_iterable(run)) for run in runs]

    def _encode(self) -> list[list[int]]:
        if self._threads == 1:
            return [self.engine.encode(text, self.parse_special) for text in self.texts]
        return self.engine.encode_batch(self.texts, self._threads, self.parse_special).tolist()

    @property
    def _threads(self) -> int | None:
        """The variables that limit the threads of `tokenizers` limit ours. None is one a CPU."""
        if len(self.texts) < 2 or sum(map(len, self.texts)) < WORTH_THREADS:
            return 1
        if os.environ.get("TOKENIZERS_PARALLELISM", "true").lower() in OFF:
            return 1
        most = os.environ.get("RAYON_NUM_THREADS", "")
        return (int(most) if most.isdecimal() else 0) or None

    @lazy
    def traced(self) -> Batch:
        """It has a row for each of `texts`."""
        TRACED.add(self.engine)
        threads, parse_special = self._threads, self.parse_special
        return self.engine.trace_batch(self.texts, threads, parse_special, as_tokenizers=True)

    @lazy
    def _starts(self) -> list[int]:
        """Where each sequence starts in the flat arrays."""
        starts: list[int] = self.traced.offsets[self.first_texts].tolist()
        return starts

    def tokens(self, sequence: int, start: int, end: int) -> list[str]:
        if sequence not in self._tokens:  # each of its windows will ask
            self._tokens[sequence] = self._all_tokens(sequence)
        return self._tokens[sequence][start:end]

    def _all_tokens(self, sequence: int) -> list[str]:
        piece_of = self.engine.pipeline.piece_of
        return [piece_of[id_] for id_ in self.ids[sequence]]

    def word_ids(self, sequence: int, start: int, end: int) -> list[int]:
        first = self._starts[sequence]
        word_ids: list[int] = self._word_ids[first + start : first + end].tolist()
        return word_ids

    @lazy
    def _word_ids(self) -> Any:
        if not self._as_words:
            return self.traced.word_ids
        firsts = np.array(self.first_texts)
        numbers = np.arange(len(self.texts)) - firsts[:-1].repeat(np.diff(firsts))
        return numbers.repeat(np.diff(self.traced.offsets))

    def offsets(self, sequence: int, start: int, end: int) -> list[Span]:
        return self._listed(self._spans, sequence, start, end)

    def trimmed_offsets(
        self, sequence: int, start: int, end: int, spares_prefix: bool
    ) -> list[Span]:
        """With `spares_prefix`, a space stays in the token that opens a text or this window."""
        offsets = self._listed(self._trimmed[int(spares_prefix)], sequence, start, end)
        if spares_prefix and offsets:
            offsets[:1] = self._listed(self._trimmed[2], sequence, start, start + 1)
        return offsets

    @lazy
    def _trimmed(self) -> NDArray[np.uint32]:
        """Three sets of spans: with no token's prefix spared, with a text's first, and with all."""
        spaces = self._spaces()
        trimmed, every = np.stack([self._spans] * 3), np.arange(len(spaces))
        for number, firsts in enumerate([every[:0], every[:0], every]):
            Trim([], spares_prefix=number > 0).apply(trimmed[number], spaces, firsts)
        return trimmed

    @lazy
    def _spans(self) -> Any:
        return self.traced.spans

    def _spaces(self) -> Spaces:
        return self.engine.space_counter.spaces_in(self.traced, self.texts)

    def _listed(self, spans: Any, sequence: int, start: int, end: int) -> list[Span]:
        first = self._starts[sequence]
        columns = spans[first + start : first + end].T
        # Ready-made ints halve the memory, which is most of what a list of pairs costs.
        is_small = columns.max(initial=0) < len(SMALL_INTS)
        return list(zip(*(SMALL_INTS.take(columns) if is_small else columns).tolist(), strict=True))
