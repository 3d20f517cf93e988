"""`tokenmirror tokenize` on one file of 1 GB, against `encode_batch` on the same text in memory."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np

from tokenmirror import fast

from ..method import Row, Setting, figure, table

SIZE = 10**9

# A child's peak memory starts from its parent's, so the command is started by a small process.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


def run_command(model: Path, file: Path, prefix: Path) -> tuple[float, float]:
    """Return the seconds from start to exit, and the peak memory in bytes."""
    command = ["-m", "tokenmirror.cli", "tokenize", "-m", model, "-o", prefix]
    printed = subprocess.check_output(
        [sys.executable, "-c", MEASURE, sys.executable, *command, file]
    )
    seconds, peak = map(float, printed.split())
    return seconds, peak


def check_ids(model: Path, file: Path, prefix: Path) -> None:
    # A batch of one text is one uncut call, like `encode`, without a list of all the ids.
    whole = fast.load(model).encode_batch([file.read_bytes().decode()])
    if not np.array_equal(whole.ids, np.load(f"{prefix}.ids.npy", mmap_mode="r")):
        raise SystemExit("the file's ids are not those of one call")


def time_batch(model: Path, documents: list[bytes]) -> float:
    tokenizer, texts = fast.load(model), list(map(bytes.decode, documents))
    start = perf_counter()
    batch = tokenizer.encode_batch(texts)
    seconds = perf_counter() - start
    del batch
    return seconds


def time_function(model: Path, file: Path, prefix: Path) -> float:
    tokenizer = fast.load(model)
    start = perf_counter()
    fast.tokenize_files(tokenizer, file, prefix)
    return perf_counter() - start


@table("A 1 GB file", threads=2)
def one_gigabyte(setting: Setting) -> Iterator[Row]:
    """GPT-2 on the corpora, repeated, two threads, MB/s. The command's time includes its start."""
    model = setting.models / "gpt2"
    once = [d for corpus in setting.corpus_names() for d in setting.documents(corpus)]
    documents = once * -(-SIZE // sum(map(len, once)))
    with tempfile.TemporaryDirectory() as folder:
        file, prefix = Path(folder, "corpus.txt"), Path(folder, "corpus")
        with file.open("wb") as opened:
            opened.writelines(documents)
            opened.flush()
            os.fsync(opened.fileno())
        megabytes = file.stat().st_size / 1e6
        runs = []
        for run in range(setting.runs):
            command, peak = run_command(model, file, prefix)
            if run == 0:
                check_ids(model, file, prefix)
            Path(f"{prefix}.ids.npy").unlink()
            function = time_function(model, file, prefix)
            Path(f"{prefix}.ids.npy").unlink()
            runs.append((command, function, time_batch(model, documents), peak))
    *times, peaks = zip(*runs, strict=True)
    command, function, batch = map(median, times)
    yield {
        "`encode_batch`": figure(megabytes / batch),
        "`tokenize_files`": f"{figure(megabytes / function)}, **{figure(batch / function)}x**",
        "the command": f"{figure(megabytes / command)}, **{figure(batch / command)}x**",
        "its peak memory": f"{figure(max(peaks) / 1e6)} MB",
    }
