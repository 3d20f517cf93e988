"""`tokenmirror train`."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..explain.visible import visible
from . import corpus_options, options
from .corpus_options import OnError
from .terminal import note

if TYPE_CHECKING:
    from ..reference.training.trainer import Trainer


class Algorithm(StrEnum):
    BPE = "bpe"
    WORDPIECE = "wordpiece"
    UNIGRAM = "unigram"


def train(
    inputs: corpus_options.InputsArgument = None,
    *,
    folder: Annotated[
        str, typer.Option("--output", "-o", metavar="FOLDER", help="Write tokenizer.json here.")
    ],
    vocab_size: Annotated[int, typer.Option(metavar="N", help="How many ids, all told.")],
    algorithm: Annotated[Algorithm, typer.Option(help="How pieces are chosen.")] = Algorithm.BPE,
    like: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Normalize and split text as this one does.")
    ] = None,
    special_tokens: Annotated[
        list[str] | None,
        typer.Option(
            "--special-token", metavar="TOKEN", help="Once for each. They get the first ids."
        ),
    ] = None,
    lines: corpus_options.LinesOption = False,
    separator: corpus_options.SeparatorOption = None,
    field: corpus_options.FieldOption = None,
    encoding: options.EncodingOption = "utf-8",
    on_error: corpus_options.OnErrorOption = OnError.STOP,
    threads: corpus_options.ThreadsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Train a new tokenizer on a corpus. By default each file is one document."""
    from ..corpus.options import InputOptions
    from ..corpus.word_counts import count_words
    from ..reference.storage.saving import replace_files

    inputs = corpus_options.input_names(inputs)
    reading = InputOptions(lines, corpus_options.unescaped(separator), field, encoding)
    outputs = _files_to_write(folder)
    trainer = _trainer_class()(vocab_size, algorithm.value, special_tokens or (), like, threads)
    with corpus_options.progress_bar(inputs) as progress:
        words = count_words(trainer, inputs, reading, on_error.value, progress, outputs)
    with _status(f"learning from {len(words):,} distinct words"):
        files, size = trainer.learn_files(words)
    replace_files(folder, files)
    summary = {
        "algorithm": algorithm.value,
        "vocab_size": size,
        "words": len(words),
    }
    counts = f"{size:,} ids, from {len(words):,} distinct words"
    print(json.dumps(summary) if as_json else f"{visible(folder)}: {algorithm.value}, {counts}")


def _trainer_class() -> "type[Trainer]":
    try:
        from ..fast.training.trainer import CTrainer
    except ImportError:
        from ..reference.training.trainer import Trainer

        note(options.NO_CORE_NOTE)
        return Trainer
    return CTrainer


def _files_to_write(folder: str) -> set[Path]:
    """Return those that saving replaces. A folder that would fail after all the work fails now."""
    from ..reference.storage.saving import REPLACED, folder_path

    if folder == "-":
        raise ValueError("train writes a folder, and not to standard output; give -o FOLDER")
    path = folder_path(folder)
    nearest = next(each for each in (path, *path.parents) if each.exists())
    if not nearest.is_dir():
        raise ValueError(f"cannot write {folder}: {nearest} is a file")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise ValueError(f"cannot write {folder}: permission denied")
    return {path / name for name in REPLACED}


@contextmanager
def _status(message: str) -> Iterator[None]:
    """Show a spinner, on a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console

    with Console(stderr=True).status(message):
        yield
