"""`train`: the command against gigabpe and sentencepiece, each side in a process of its own."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median

from ..method import OURS, Row, Setting, figure, table
from .corpus import MEASURE

VOCAB_SIZE = 32_000
GIGABPE = f"""
import sys, gigabpe
output, *files = sys.argv[1:]
gigabpe.train_tokenizer(files, {VOCAB_SIZE}, output, pretokenizer="bytelevel", threads=2)
"""
SENTENCEPIECE = f"""
import sys, sentencepiece
output, *files = sys.argv[1:]
sentencepiece.SentencePieceTrainer.train(
    input=files, model_prefix=output, vocab_size={VOCAB_SIZE}, num_threads=2, minloglevel=2
)
"""
OUR_COMMAND = ["-m", "tokenmirror.cli", "train", f"--vocab-size={VOCAB_SIZE}"]


def measured(setting: Setting, arguments: Sequence[str]) -> tuple[float, float]:
    """Give Python these arguments, an output and the corpora. Return the seconds and the bytes."""
    corpora = [setting.corpus_folder / f"{name}.txt" for name in setting.corpus_names()]
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, *arguments, Path(folder, "out"), *corpora]
        printed = subprocess.check_output([sys.executable, "-c", MEASURE, *command])
    seconds, peak = map(float, printed.split())
    return seconds, peak


def compared(
    setting: Setting, peer: str, program: str, ours: Mapping[str, list[str]], peer_runs: int
) -> Iterator[Row]:
    """The sides alternate. Each row has one of our sets of options."""
    sides = {name: [*OUR_COMMAND, *options, "-o"] for name, options in ours.items()}
    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in (peer, *sides)}
    for run in range(setting.runs):
        for name, arguments in (
            sides | ({peer: ["-c", program]} if run < peer_runs else {})
        ).items():
            runs[name].append(measured(setting, arguments))
    medians = {name: tuple(map(median, zip(*each, strict=True))) for name, each in runs.items()}
    shown = {name: f"{figure(s)} s, {figure(peak / 1e6)} MB" for name, (s, peak) in medians.items()}
    for name in ours:
        speed, memory = (a / b for a, b in zip(medians[peer], medians[name], strict=True))
        yield {
            "options": name,
            OURS: shown[name],
            peer: shown[peer],
            "speed": f"**{figure(speed)}x**",
            "share of its memory": f"{1 / memory:.0%}",
        }


@table("Training BPE", threads=2)
def bpe(setting: Setting) -> Iterator[Row]:
    """32,000 pieces from all corpora, two threads, from the process's start to the saved file.
    gigabpe splits lines with GPT-2's pattern, as the second row does."""
    like_gpt2 = [f"--like={setting.models / 'gpt2'}", "--lines"]
    ours = {"none": [], "`--like gpt2 --lines`": like_gpt2}
    return compared(setting, "gigabpe", GIGABPE, ours, setting.runs)


@table("Training unigram", threads=2)
def unigram(setting: Setting) -> Iterator[Row]:
    """32,000 pieces from all corpora, two threads, from the process's start to the saved file.
    sentencepiece has its default options, and runs once."""
    ours = {"`--algorithm unigram`": ["--algorithm=unigram"]}
    return compared(setting, "sentencepiece", SENTENCEPIECE, ours, peer_runs=1)
