"""Counting the words of a corpus for training, from the inputs that `tokenize_files` reads.

Each task counts about a block, and the calling thread adds up the counts. Those of a long record
wait until its end, since a later chunk may turn out to be bad.
"""

import warnings
from collections.abc import Container, Iterable
from itertools import chain
from pathlib import Path

import numpy as np

from ..reference.bulk import PackedTexts
from ..reference.cpus import thread_count
from ..reference.engine import Engine
from ..reference.formats.model_file import PathLike
from ..reference.training.trainer import Trainer, WordCounts
from .chunks import Chunker
from .documents import Parser
from .in_order import run_in_order, thread_pool
from .inputs import find_inputs
from .options import InputOptions
from .results import Result
from .run import Progress, kept, reporter
from .steps import Stepper, Texts
from .tally import Tally


def count_words(
    trainer: Trainer,
    inputs: Iterable[PathLike],
    options: InputOptions,
    on_error: str,
    progress: Progress | None = None,
    outputs: Container[Path] = (),
) -> WordCounts:
    """`outputs` are resolved. They are refused as inputs, and passed over in a folder of inputs."""
    sources = find_inputs(inputs, outputs, skips_files=options.skips_files(on_error))
    tally, threads = Tally(sources, options, on_error), thread_count(trainer.threads)
    total, of_long_record = trainer.count([]), trainer.count([])
    with thread_pool(threads) as pool:
        tasks = _WordStepper(trainer, options).tasks(sources)
        results = chain.from_iterable(run_in_order(tasks, pool, threads))
        for result in kept(results, tally, reporter(sources, progress)):
            if result.words:
                (of_long_record if result.goes_on else total).update(result.words)
            if of_long_record and (result.bad_records or not result.goes_on):
                if not result.bad_records:
                    total.update(of_long_record)
                of_long_record = trainer.count([])
    for warning in tally.last_warnings:
        warnings.warn(warning, stacklevel=2)
    return total


class _WordStepper(Stepper):
    """Its results have no ids, so each document ends at 0."""

    def __init__(self, trainer: Trainer, options: InputOptions) -> None:
        self._trainer = trainer
        chunker = Chunker(Engine(trainer.stages.as_pipeline()), parse_special=False)
        super().__init__(Parser(options, trainer.scanner()), chunker)

    def _of_documents(self, number: int, texts: Texts) -> Result:
        count = len(texts.offsets) - 1 if isinstance(texts, PackedTexts) else len(texts)
        return Result(number, ends=np.zeros(count, np.int64), words=self._trainer.count(texts))

    def _of_chunk(self, number: int, texts: Texts, repeated_ids: int) -> Result:
        return Result(number, words=self._trainer.count(texts, repeated_ids))

    def _around_chunks(self, number: int) -> tuple[Result, Result]:
        return Result(number), Result(number, ends=np.zeros(1, np.int64))

    def _try(self, text: str) -> WordCounts:
        return self._trainer.count([text])
