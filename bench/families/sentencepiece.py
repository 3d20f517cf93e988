"""Llama 2 and T5, against gigatoken and sentencepiece, and ExLlamaTokenizer against its source."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tokenmirror import fast

from .. import jobs
from ..method import OURS, Row, Setting, Side, figure, race, ratio, speed_row, table

LLAMA, T5 = "llama2/tokenizer.model", "t5/spiece.model"
SPECIAL = ["<s>", "</s>", "<unk>"]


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


@table("Llama 2 batch, one thread")
def llama(setting: Setting) -> Iterator[Row]:
    """`encode_batch`, MB/s, first pass (repeat pass)."""
    yield from jobs.batch_rows(setting, llama_sides(setting), SPECIAL)


@table("T5 batch, one thread")
def t5(setting: Setting) -> Iterator[Row]:
    """`encode_batch`, MB/s, first pass (repeat pass). Both sides give numpy arrays."""
    yield from jobs.batch_rows(setting, t5_sides(setting), SPECIAL)


def callers(file: Path, method: str) -> jobs.Callers:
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


@table("Llama 2, one short line a call")
def llama_lines(setting: Setting) -> Iterator[Row]:
    """`encode` to a list, on lines of up to 200 bytes. MB/s, first pass (repeat pass)."""
    yield from jobs.line_rows(setting, callers(setting.models / LLAMA, "encode"), SPECIAL)


@table("T5, one short line a call")
def t5_lines(setting: Setting) -> Iterator[Row]:
    """As for Llama 2. gigatoken reads no unigram model."""
    yield from jobs.line_rows(setting, callers(setting.models / T5, "encode"), SPECIAL)


def decode_rows(setting: Setting, file: Path) -> Iterator[Row]:
    return jobs.decode_rows(setting, callers(file, "decode"), SPECIAL, fast.load(file).encode)


@table("Llama 2 decode")
def llama_decode(setting: Setting) -> Iterator[Row]:
    """From a document's list of ids to a `str`. MB/s of text, first pass (repeat pass)."""
    yield from decode_rows(setting, setting.models / LLAMA)


@table("T5 decode")
def t5_decode(setting: Setting) -> Iterator[Row]:
    """As for Llama 2. The MB are those of the text before it was encoded."""
    yield from decode_rows(setting, setting.models / T5)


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


@table("Llama 2 in a new process")
def new_process(setting: Setting) -> Iterator[Row]:
    """The time to import, load and encode one batch, and the peak memory that this adds."""
    file = str(setting.models / LLAMA)
    loads = {
        OURS: f"from tokenmirror import fast; tokenizer = fast.load({file!r})",
        "gigatoken": f"import gigatoken as g; tokenizer = g.Tokenizer.from_sentencepiece({file!r})",
    }
    yield from jobs.new_process_rows(setting, loads, SPECIAL)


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
