"""The tokens that `tokenizers` 0.23 spells as the text that they stand for, and not as their piece.

An added token has the whitespace that it swallows, and a unigram model's unknown token is the
unknown text. The C core does not keep that text, so for these few the stages run again in Python.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ...algorithms.byte_alphabet import spell
from ...fork_safety import lazy
from ...formats.folder.tokens import added_tokens_of
from ...pipeline import Pipeline, Segment
from ...pipeline.models import UnigramModel
from ...pipeline.offsets import with_offsets
from ...pipeline.pre_tokenizers import pre_tokenize
from ...rows.trimming import Spaces
from ...unicode.components import whitespace
from .sequences import Sequences


class Surfaces:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = with_offsets(pipeline.for_tracing)
        unknown = pipeline.model.fallback.unknown
        is_unigram = isinstance(pipeline.model, UnigramModel)
        self.unknown_id = unknown.id if unknown and is_unigram else None
        self.ids = {self.unknown_id} | {
            token.id
            for token in added_tokens_of(pipeline).values()
            if token.lstrip or token.rstrip or token.text != pipeline.piece_of.get(token.id or 0)
        }
        """Those whose token may not be their piece."""

    def tokens(
        self, text: str, parse_special: bool, ids: list[int], word_ids: list[int]
    ) -> Iterator[str]:
        words = list(self._words(text, parse_special))
        for number, run in groupby(zip(word_ids, ids, strict=True), key=lambda pair: pair[0]):
            word, own_ids = words[number], [id_ for _, id_ in run]
            if word.token:
                yield word.text
            elif self.unknown_id in own_ids:
                for token in self._pipeline.model.tokenize(word.text):
                    is_unknown = token.id == self.unknown_id
                    yield word.text[token.start : token.end] if is_unknown else token.piece
            else:
                yield from (self._pipeline.piece_of[id_] for id_ in own_ids)

    def _words(self, text: str, parse_special: bool) -> Iterator[Segment]:
        for segment in self._pipeline.segments(Segment.of(text), parse_special):
            stages = () if segment.token else self._pipeline.pre_tokenizers
            yield from pre_tokenize([segment], stages)


_SURFACES: WeakKeyDictionary[Pipeline, Surfaces] = WeakKeyDictionary()


class SequencesWithSurfaces(Sequences):
    @lazy
    def _surfaces(self) -> Surfaces:
        pipeline = self.engine.pipeline
        return _SURFACES.get(pipeline) or _SURFACES.setdefault(pipeline, Surfaces(pipeline))

    def _all_tokens(self, sequence: int) -> list[str]:
        if self._surfaces.ids.isdisjoint(self.ids[sequence]):
            return super()._all_tokens(sequence)
        numbers = range(*self.first_texts[sequence : sequence + 2])
        return [token for number in numbers for token in self._tokens_of_text(number)]

    def _tokens_of_text(self, number: int) -> Iterator[str]:
        batch = self.traced
        assert batch.word_ids is not None
        own = slice(*batch.offsets[number : number + 2])
        columns = batch.ids[own].tolist(), batch.word_ids[own].tolist()
        return self._surfaces.tokens(self.texts[number], self.parse_special, *columns)

    def _spaces(self) -> Spaces:
        """Trimming counts the spaces of the unknown text."""
        spaces, batch, blank = super()._spaces(), self.traced, whitespace() + spell(b" ")
        unknown = np.flatnonzero(batch.ids == self._surfaces.unknown_id)
        for number in set(batch.offsets.searchsorted(unknown, "right") - 1):
            for at, token in enumerate(self._tokens_of_text(number), batch.offsets[number]):
                spaces[at] = (
                    len(token) - len(token.lstrip(blank)),
                    len(token) - len(token.rstrip(blank)),
                )
        return spaces

    @lazy
    def _spans(self) -> Any:
        """Each byte that a unigram model falls back on covers the whole of the unknown text."""
        batch, model = self.traced, self.engine.pipeline.model
        assert batch.spans is not None
        assert batch.word_ids is not None
        if not (isinstance(model, UnigramModel) and model.fallback.byte_entries):
            return batch.spans
        starts, ends = batch.spans.T
        # With more than one character, it is the spelling of a byte that the text itself has.
        is_byte = np.isin(
            batch.ids, [entry.id or 0 for entry in model.fallback.byte_entries if entry]
        )
        is_byte &= ends - starts == 1
        goes_on = np.zeros(len(is_byte) + 1, bool)
        goes_on[1:-1] = is_byte[1:] & is_byte[:-1] & (np.diff(batch.word_ids) == 0)
        goes_on[batch.offsets] = False
        bounds = np.flatnonzero(~goes_on)
        runs = np.stack([starts[bounds[:-1]], ends[bounds[1:] - 1]], axis=1)
        return runs.repeat(np.diff(bounds), axis=0)
