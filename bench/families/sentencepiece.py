"""Llama 2 and T5, against gigatoken and sentencepiece, and ExLlamaTokenizer against its source."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tokenmirror import fast

from ..method import OURS, Row, Setting, Side, race, ratio, speed_row, table

LLAMA, T5 = "llama2/tokenizer.model", "t5/spiece.model"
SPECIAL = ["<s>", "</s>", "<unk>"]


def ours(file: Path) -> Side:
    return Side(lambda: fast.load(file), fast.Tokenizer.encode_batch)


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


@table("SentencePiece models")
def batches(setting: Setting) -> Iterator[Row]:
    """A batch, one thread, from `.model`: Llama 2 against gigatoken, T5 against sentencepiece."""
    for model, sides in ("Llama 2", llama_sides(setting)), ("T5", t5_sides(setting)):
        row = {"model": model}
        for corpus in setting.corpus_names():
            documents = setting.documents(corpus, SPECIAL)
            seconds = race(sides, documents, setting.runs)
            row[corpus] = f"**{ratio(seconds, 'first')}** ({ratio(seconds, 'repeat')})"
        yield row | {"load": f"**{ratio(seconds, 'load')}**"}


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
