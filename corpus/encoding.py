"""Encoding the documents and the chunks of steps.py."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..reference.bulk import PackedTexts
from ..reference.tokenizer import engine_of
from .chunks import Chunker
from .documents import Parser
from .job import Job
from .results import Result
from .steps import Stepper, Texts

Encoded = tuple[NDArray[Any], NDArray[np.int64]]
"""Ids, and where documents end among them."""


class Encoder(Stepper):
    def __init__(self, job: Job) -> None:
        engine = engine_of(job.tokenizer)
        self._job, self._bulk = job, engine.bulk()
        chunker = Chunker(engine, parse_special=job.options.parse_special)
        super().__init__(Parser(job.options, self._bulk), chunker)

    def _of_documents(self, number: int, texts: Texts) -> Result:
        return Result(number, *self._encode(texts, self._job.before, self._job.after))

    def _of_chunk(self, number: int, texts: Texts, repeated_ids: int) -> Result:
        ids, _ = self._encode(texts, (), ())
        return Result(number, ids[repeated_ids:])

    def _around_chunks(self, number: int) -> tuple[Result, Result]:
        before, after = np.array(self._job.before), np.array(self._job.after)
        return Result(number, before), Result(number, after, np.array([len(after)]))

    def _try(self, text: str) -> int:
        return self._job.tokenizer.count(text, parse_special=self._job.options.parse_special)

    def _encode(self, texts: Texts, before: Sequence[int], after: Sequence[int]) -> Encoded:
        dtype, parse_special = self._job.dtype, self._job.options.parse_special
        if isinstance(texts, PackedTexts):
            assert self._bulk  # which has packed them
            return self._bulk.encode(texts, dtype, parse_special, before, after)
        batch = self._job.tokenizer.encode_batch(texts, threads=1, parse_special=parse_special)
        ids, ends = batch.ids.astype(dtype, copy=False), batch.offsets[1:]
        if around := [*before, *after]:
            places = np.column_stack([batch.offsets[:-1]] * len(before) + [ends] * len(after))
            ids = np.insert(ids, places.ravel(), np.tile(around, len(ends)))
            ends = ends + len(around) * np.arange(1, len(ends) + 1)
        return ids, ends
