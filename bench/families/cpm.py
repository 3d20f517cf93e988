"""CPM-2, against its source and against rjieba."""

import logging
import subprocess
import sys
from collections.abc import Callable, Iterator
from statistics import median
from time import perf_counter
from typing import Any

from tokenmirror import fast

from ..method import OURS, Row, Setting, Side, figure, race, speed_row, table

CORPUS = "zh"
VOCAB = "cpm2/vocab.txt"


def each(call: Callable[[Any], Any], inputs: list[Any]) -> list[Any]:
    return list(map(call, inputs))


def source_tokenizer(setting: Setting) -> Any:
    from originals import original

    logging.disable(logging.DEBUG)
    return original("EncDecTokenizer")(setting.models / VOCAB)


def batch_side(setting: Setting, rows: Callable[[Any], Any]) -> Side:
    return Side(lambda: fast.load(setting.models / VOCAB), fast.Tokenizer.encode_batch, rows)


def median_seconds(runs: int, *calls: Callable[[], Any]) -> list[float]:
    """Time the calls in turn, after a first round that is not counted."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(runs + 1):
        for taken, call in zip(times, calls, strict=True):
            start = perf_counter()
            call()
            taken.append(perf_counter() - start)
    return [median(taken[1:]) for taken in times]


@table("CPM-2 batch against its source", against_sources=True)
def batch(setting: Setting) -> Iterator[Row]:
    """`encode_batch` on all of zh, one thread. MB/s, first pass (repeat pass)."""
    documents = setting.documents(CORPUS)
    sides = {
        OURS: batch_side(setting, fast.Batch.tolist),
        "source": Side(lambda: source_tokenizer(setting).encode, each),
    }
    yield speed_row(sides, race(sides, documents, setting.runs), sum(map(len, documents)))


@table("CPM-2 mirror against its source", against_sources=True)
def mirror(setting: Setting) -> Iterator[Row]:
    """One call a text, on every tenth document of zh. MB/s of text, first pass (repeat pass)."""
    documents = setting.documents(CORPUS)[::10]
    lines = [line for document in documents for line in document.splitlines(keepends=True)]
    ids = each(fast.EncDecTokenizer(setting.models / VOCAB).encode, each(bytes.decode, documents))

    def warmed(tokenizer: Any) -> Any:
        tokenizer.encode("一")  # the mirror builds its tables on first use
        return tokenizer

    for job, method, inputs, fresh in [
        ("`encode`, documents", "encode", documents, bytes.decode),
        ("`encode`, lines", "encode", lines, bytes.decode),
        ("`decode`, documents", "decode", ids, list),
    ]:

        def run(tokenizer: Any, inputs: list[Any], method: str = method) -> list[Any]:
            return each(getattr(tokenizer, method), inputs)

        sides = {
            OURS: Side(lambda: warmed(fast.EncDecTokenizer(setting.models / VOCAB)), run),
            "source": Side(lambda: warmed(source_tokenizer(setting)), run),
        }
        seconds = race(sides, inputs, setting.runs, fresh)
        yield {"job": job} | speed_row(sides, seconds, sum(map(len, documents)))


@table("CPM-2 start against its source", against_sources=True)
def start(setting: Setting) -> Iterator[Row]:
    """Milliseconds for a new process to encode one line. The source has its cache file."""
    imports = [
        "from tokenmirror.fast import EncDecTokenizer",
        f"import sys; sys.path.insert(0, {str(setting.sources)!r})\n"
        "from originals import original; EncDecTokenizer = original('EncDecTokenizer')",
    ]

    def process(code: str) -> Callable[[], Any]:
        return lambda: subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)

    for vocab in VOCAB, "cpm2/vocab-cn-en.txt":
        encode = f"EncDecTokenizer({str(setting.models / vocab)!r}).encode('你好，世界')"
        ours, source = median_seconds(setting.runs, *(process(f"{i}\n{encode}") for i in imports))
        times = {OURS: figure(1000 * ours), "source": figure(1000 * source)}
        yield {"vocabulary": vocab} | times | {"ratio": f"**{figure(source / ours)}x**"}


@table("CPM-2 against rjieba")
def against_rjieba(setting: Setting) -> Iterator[Row]:
    """All of zh, one thread. rjieba only cuts, and not exactly. MB/s, first pass (repeat pass)."""
    import rjieba

    def not_compared(_: Any) -> list[str]:
        return []

    documents = setting.documents(CORPUS)
    for job, ours in [
        ("`encode_batch`", batch_side(setting, not_compared)),
        ("`cut`", Side(lambda: fast.cut, each, not_compared)),
    ]:
        sides = {OURS: ours, "rjieba": Side(lambda: rjieba.cut, each, not_compared)}
        seconds = race(sides, documents, setting.runs)
        yield {"job": job} | speed_row(sides, seconds, sum(map(len, documents)))


@table("CPM-2 runs of one character")
def runs_of_one_character(setting: Setting) -> Iterator[Row]:
    """Milliseconds for `encode`, by the length of the run."""
    encode = fast.load(setting.models / VOCAB).encode
    lengths = 10**5, 10**6, 10**7
    for character in "的", "哈", "鑫", "a", " ":
        texts = [character * length for length in lengths]
        times = median_seconds(setting.runs, *(lambda text=text: encode(text) for text in texts))
        row = {f"{n:,}": figure(1000 * taken) for n, taken in zip(lengths, times, strict=True)}
        yield {"character": f"`{character!r}`"} | row
