"""Llama 2 and T5, against gigatoken and sentencepiece, and ExLlamaTokenizer against its source."""

import json
import sys
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from subprocess import check_output
from typing import Any

from tokenmirror import fast

from ..method import OURS, Row, Setting, Side, figure, race, ratio, speed_row, table

LLAMA, T5 = "llama2/tokenizer.model", "t5/spiece.model"
SPECIAL = ["<s>", "</s>", "<unk>"]
SIDES = OURS, "gigatoken", "sentencepiece"
SHORT_LINE = 200
PEAK = r"""
import json, re, sys
texts = list(map(json.loads, sys.stdin))  # a line at a time, so that reading sets no peak
def peak():
    return int(re.search(r"VmHWM:\s*(\d+)", open("/proc/self/status").read())[1]) / 1000
before = peak()
{}
tokenizer.encode_batch(texts)
print(peak() - before)
"""


def ours(file: Path) -> Side:
    return Side(lambda: fast.load(file), fast.Tokenizer.encode_batch, fast.Batch.tolist)


def llama_sides(setting: Setting) -> dict[str, Side]:
    import gigatoken

    file = setting.models / LLAMA
    peer = Side(
        lambda: gigatoken.Tokenizer.from_sentencepiece(str(file)),
        gigatoken.Tokenizer.encode_batch,
        lambda out: out.tolist(),
    )
    return {OURS: ours(file), "gigatoken": peer}


def t5_sides(setting: Setting) -> dict[str, Side]:
    from sentencepiece import SentencePieceProcessor

    file = setting.models / T5
    peer = Side(
        lambda: SentencePieceProcessor(model_file=str(file), num_threads=1),
        lambda processor, texts: processor.encode(texts, return_type="numpy"),
        lambda out: (row.tolist() for row in out),
    )
    return {OURS: ours(file), "sentencepiece": peer}


def batch_rows(setting: Setting, sides: dict[str, Side]) -> Iterator[Row]:
    for corpus in setting.corpus_names():
        documents = setting.documents(corpus, SPECIAL)
        seconds = race(sides, documents, setting.runs)
        yield {"corpus": corpus} | speed_row(sides, seconds, sum(map(len, documents)))


@table("Llama 2 batch, one thread")
def llama(setting: Setting) -> Iterator[Row]:
    """`encode_batch`, MB/s, first pass (repeat pass)."""
    yield from batch_rows(setting, llama_sides(setting))


@table("T5 batch, one thread")
def t5(setting: Setting) -> Iterator[Row]:
    """`encode_batch`, MB/s, first pass (repeat pass). Both sides give numpy arrays."""
    yield from batch_rows(setting, t5_sides(setting))


def callers(file: Path, method: str) -> dict[str, Callable[[], Any]]:
    """For each side, what loads the model and gives its `encode`, to a list, or its `decode`."""
    import gigatoken
    from sentencepiece import SentencePieceProcessor

    def of_gigatoken() -> Any:
        call = getattr(gigatoken.Tokenizer.from_sentencepiece(str(file)), method)
        if method == "encode":
            return lambda text: call(text).tolist()
        return lambda ids: call(ids).decode(errors="replace")

    loaders = {
        OURS: lambda: getattr(fast.load(file), method),
        "sentencepiece": lambda: getattr(SentencePieceProcessor(model_file=str(file)), method),
    }
    return loaders | {"gigatoken": of_gigatoken} if file.match(LLAMA) else loaders


def call_rows(setting: Setting, method: str) -> Iterator[Row]:
    for (model, name), corpus in product(
        {"Llama 2": LLAMA, "T5": T5}.items(), setting.corpus_names()
    ):
        file = setting.models / name
        documents = setting.documents(corpus, SPECIAL)
        documents = documents[:: max(len(documents) // 500, 1)]
        sides = {
            side: Side(load, lambda call, inputs: list(map(call, inputs)))
            for side, load in callers(file, method).items()
        }
        if method == "encode":
            lines = [line for document in documents for line in document.splitlines()]
            documents = [line for line in lines if 0 < len(line) <= SHORT_LINE]
            seconds = race(sides, documents, setting.runs)
        else:
            ids = fast.load(file).encode_batch(map(bytes.decode, documents)).tolist()
            seconds = race(sides, ids, setting.runs, list)
        row = speed_row(sides, seconds, sum(map(len, documents)))
        yield {"model": model, "corpus": corpus} | dict.fromkeys(SIDES, "") | row


@table("SentencePiece, one short line a call")
def lines(setting: Setting) -> Iterator[Row]:
    """`encode` to a list, on lines of up to 200 bytes. MB/s, first pass (repeat pass)."""
    yield from call_rows(setting, "encode")


@table("SentencePiece decode")
def decode(setting: Setting) -> Iterator[Row]:
    """From a document's list of ids to a `str`. MB/s of text, first pass (repeat pass)."""
    yield from call_rows(setting, "decode")


@table("SentencePiece load")
def load(setting: Setting) -> Iterator[Row]:
    """Milliseconds, with the imports already done."""
    for model, sides in ("Llama 2", llama_sides(setting)), ("T5", t5_sides(setting)):
        seconds = race(sides, [b"a"], setting.runs)
        [peer] = sides.keys() - {OURS}
        yield {
            "model": model,
            OURS: figure(1000 * seconds[OURS].load),
            "peer": f"{figure(1000 * seconds[peer].load)}, {peer}",
            "ratio": f"**{ratio(seconds, 'load')}**",
        }


@table("Llama 2 peak memory")
def memory(setting: Setting) -> Iterator[Row]:
    """MB that a new process adds to its texts, at most, to import, load and encode one batch."""
    file = str(setting.models / LLAMA)
    loads = {
        OURS: f"from tokenmirror import fast; tokenizer = fast.load({file!r})",
        "gigatoken": f"import gigatoken as g; tokenizer = g.Tokenizer.from_sentencepiece({file!r})",
    }
    jobs = {"one word": [b"a"]} | {c: setting.documents(c, SPECIAL) for c in setting.corpus_names()}
    for job, documents in jobs.items():
        texts = "\n".join(json.dumps(document.decode()) for document in documents).encode()
        peaks = {
            side: float(check_output([sys.executable, "-c", PEAK.format(load)], input=texts))
            for side, load in loads.items()
        }
        row = {"texts": job} | {side: figure(peak) for side, peak in peaks.items()}
        yield row | {"ratio": f"**{figure(peaks['gigatoken'] / peaks[OURS])}x**"}


@table("ExLlamaTokenizer against its source", against_sources=True)
def exllama(setting: Setting) -> Iterator[Row]:
    """Llama 2 on 4 MB of en, to padded tensors with masks. MB/s, first pass (repeat pass)."""
    from originals import original

    everything = setting.documents("en")
    documents = everything[:: max(len(everything) // 1000, 1)][:1000]

    def side(cls: Any, size: int) -> Side:
        def encode(tokenizer: Any, texts: list[str]) -> list[Any]:
            batches = (texts[start : start + size] for start in range(0, len(texts), size))
            return [tokenizer.encode(b, return_mask=True, max_seq_len=8192) for b in batches]

        def rows(out: list[Any]) -> Iterator[list[int]]:
            return (t.flatten().tolist() for pair in out for t in pair if t is not None)

        return Side(lambda: cls(str(setting.models / LLAMA)), encode, rows)

    for size in 8, 64, 1000:
        classes = {OURS: fast.ExLlamaTokenizer, "source": original("ExLlamaTokenizer")}
        sides = {name: side(cls, size) for name, cls in classes.items()}
        seconds = race(sides, documents, setting.runs)
        yield {"texts a batch": str(size)} | speed_row(sides, seconds, sum(map(len, documents)))
