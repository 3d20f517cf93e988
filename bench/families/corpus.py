"""`tokenize`: against gigatoken on JSON Lines, in each input format, and on one file of 1 GB."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter, process_time, thread_time
from typing import Any

import numpy as np

from tokenmirror import fast

from ..corpus_files import SAVERS, json_lines
from ..method import OURS, Row, Setting, Side, figure, race, speed_row, table

SIZE = 10**9
MODELS = ("gpt2", "qwen3")
MANY_CORES = 64
REPEATS = 8
"""Of the corpora, so that what a run does only once hardly counts."""

# A child's peak memory starts from its parent's, so the command is started by a small process.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


def run_command(*arguments: str | Path) -> tuple[float, float]:
    """Return the seconds from start to exit, and the peak memory in bytes."""
    command = [sys.executable, "-m", "tokenmirror.cli", *arguments]
    printed = subprocess.check_output([sys.executable, "-c", MEASURE, *command])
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
            command, peak = run_command("tokenize", "-m", model, "-o", prefix, file)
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


def all_texts(setting: Setting) -> tuple[list[str], int]:
    """Return the documents of every corpus, and their size in bytes."""
    documents = [d for name in setting.corpus_names() for d in setting.documents(name)]
    return list(map(bytes.decode, documents)), sum(map(len, documents))


def model_files(setting: Setting) -> dict[str, str]:
    return {n: str(setting.zoo / n / "tokenizer.json") for n in setting.only_models or MODELS}


def tokenize(file: Path, tokenizer: fast.Tokenizer, *_: object) -> Path:
    """Special tokens are parsed, since gigatoken always does that."""
    prefix = file.with_name("out")
    fast.tokenize_files(tokenizer, file, prefix, field="text", parse_special=True)
    return prefix


def our_side(model: str, file: Path) -> Side:
    def rows(prefix: Path) -> list[Any]:
        return np.split(np.load(f"{prefix}.ids.npy"), np.load(f"{prefix}.offsets.npy")[1:-1])

    return Side(partial(fast.load, model), partial(tokenize, file), rows)


@table("Corpus files against gigatoken", threads=2)
def against_gigatoken(setting: Setting) -> Iterator[Row]:
    """All corpora in one file, two threads, MB/s of text, first pass (repeat pass). We write to
    disk and wait for it; `encode_files` keeps its ids in memory. "Escaped" is what `json.dumps`
    writes by default."""
    import gigatoken

    texts, size = all_texts(setting)
    forms = {
        "JSON Lines, UTF-8": partial(json_lines, texts, ensure_ascii=False),
        "JSON Lines, escaped": partial(json_lines, texts),
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "corpus.jsonl")
        source = gigatoken.JsonlFileSource([file], field="text")
        for form, saved in forms.items():
            file.write_bytes(saved())
            os.sync()
            for name, model in model_files(setting).items():
                theirs = Side(
                    partial(gigatoken.Tokenizer, model),
                    lambda tokenizer, _: tokenizer.encode_files(source),
                    lambda result: result.tolist(),
                )
                sides = {OURS: our_side(model, file), "gigatoken": theirs}
                seconds = race(sides, [], setting.runs)
                yield {"model": name, "input": form} | speed_row(sides, seconds, size)


@table("Corpus files in each format", threads=2)
def each_format(setting: Setting) -> Iterator[Row]:
    """GPT-2 on all corpora in one file, two threads, MB/s of text and the ratio to JSON Lines,
    first pass (repeat pass)."""
    texts, size = all_texts(setting)
    model = str(setting.zoo / "gpt2/tokenizer.json")
    with tempfile.TemporaryDirectory() as folder:
        plain, file = Path(folder, "plain"), Path(folder, "corpus")
        SAVERS["JSON Lines"](plain, texts, 1)
        for name in list(SAVERS)[1:]:
            SAVERS[name](file, texts, 1)
            os.sync()
            sides = {OURS: our_side(model, file), "JSON Lines": our_side(model, plain)}
            yield {"input": name} | speed_row(sides, race(sides, [], setting.runs), size)


@table("Corpus files on many cores, estimated", threads=2)
def many_cores(setting: Setting) -> Iterator[Row]:
    """JSON Lines, with warm caches. The share is the calling thread's, of all processor time: it
    finds where blocks end, and writes the ids. The last column is **an estimate** by Amdahl's law.
    It needs a disk that keeps up, and leaves out the threads' few lines of Python for each MB."""
    texts, size = all_texts(setting)
    with tempfile.TemporaryDirectory() as folder:
        SAVERS["JSON Lines"](file := Path(folder, "corpus"), texts, REPEATS)
        for name, model in model_files(setting).items():
            tokenize(file, tokenizer := fast.load(model))
            runs = []
            for _ in range(setting.runs):
                for old in Path(folder).glob("out.*"):
                    old.unlink()
                start, own_start = process_time(), thread_time()
                tokenize(file, tokenizer)
                runs.append((process_time() - start, thread_time() - own_start))
            total, share = (
                median(all_ for all_, _ in runs),
                median(own / all_ for all_, own in runs),
            )
            estimate = total * (share + (1 - share) / MANY_CORES)
            yield {
                "model": name,
                "MB/s of one core": figure(REPEATS * size / 1e6 / total),
                "share on one thread": f"{share:.1%}",
                f"MB/s on {MANY_CORES} cores, estimated": figure(REPEATS * size / 1e6 / estimate),
            }


@table("Corpus files of 1 GB, memory", threads=2)
def memory_in_each_format(setting: Setting) -> Iterator[Row]:
    """The command with GPT-2 on the corpora, repeated, two threads. Its peak memory is given less
    that of `tokenmirror encode` on one word. One run each."""
    texts, size = all_texts(setting)
    times, model = -(-SIZE // size), setting.zoo / "gpt2/tokenizer.json"
    _, of_model = run_command("encode", "a", "-m", model)
    with tempfile.TemporaryDirectory() as folder:
        file, prefix = Path(folder, "corpus"), Path(folder, "out")
        for name, save in SAVERS.items():
            save(file, texts, times)
            seconds, peak = run_command("tokenize", "-m", model, "--field=text", "-o", prefix, file)
            if len(np.load(f"{prefix}.offsets.npy")) != len(texts) * times + 1:
                raise SystemExit(f"documents were lost from {name}")
            yield {
                "input": name,
                "MB/s": figure(size * times / 1e6 / seconds),
                "peak memory beyond the model's": f"{figure((peak - of_model) / 1e6)} MB",
            }
