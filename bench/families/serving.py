"""Decoding as a server does it, against tokenizers."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from tokenmirror import fast

from ..method import OURS, Row, Setting, Side, figure, race, ratio, table

MODELS = {"qwen3": "Qwen 3", "llama2": "Mistral 7B", "t5": "T5", "bert-uncased": "BERT"}
DOCUMENTS = 20  # of each corpus
ROW_LENGTH = 128


def _ours(file: str) -> Any:
    tokenizer = fast.load(file)
    tokenizer.decode([])  # which builds the decoder's tables
    return tokenizer


def _theirs(file: str) -> Any:
    import tokenizers

    return tokenizers.Tokenizer.from_file(file).compile()


def _pushed(push: Callable[[int], str | None], ids: list[int]) -> list[str | None]:
    return [push(id_) for id_ in ids]


def _joined(rows: list[list[str | None]]) -> Iterator[str]:
    return ("".join(filter(None, parts)) for parts in rows)


def _stream_sides(file: str) -> dict[str, Side]:
    def ours(tokenizer: Any, rows: list[list[int]]) -> Any:
        return [_pushed(tokenizer.stream_decoder().push, ids) for ids in rows]

    def theirs(tokenizer: Any, rows: list[list[int]]) -> Any:
        return [_pushed(tokenizer.decode_stream().step, ids) for ids in rows]

    return {
        OURS: Side(lambda: _ours(file), ours, _joined),
        "tokenizers": Side(lambda: _theirs(file), theirs, _joined),
    }


def _batch_sides(file: str) -> dict[str, Side]:
    def ours(tokenizer: Any, rows: list[list[int]]) -> Any:
        return tokenizer.decode_batch(rows, skip_special=True)

    def theirs(tokenizer: Any, rows: list[list[int]]) -> Any:
        return [tokenizer.decode(ids, skip_special_tokens=True) for ids in rows]

    return {
        OURS: Side(lambda: _ours(file), ours),
        "tokenizers": Side(lambda: _theirs(file), theirs),
    }


@table("serving")
def serving(setting: Setting) -> Iterator[Row]:
    """Nanoseconds for each id: pushed into a stream, and in rows of 128 less the special ones."""
    documents = (setting.documents(corpus)[:DOCUMENTS] for corpus in setting.corpus_names())
    # At the end a stream may still hold bytes back, and tokenizers' cannot be flushed.
    texts = [document.decode() + " the end" for document in chain.from_iterable(documents)]
    for model, model_name in MODELS.items():
        file = str(setting.zoo / model / "tokenizer.json")
        streams = fast.load(file).encode_batch(texts).tolist()
        ids = list(chain.from_iterable(streams))
        rows = [ids[start : start + ROW_LENGTH] for start in range(0, len(ids), ROW_LENGTH)]
        for call, sides, inputs in (
            ("push", _stream_sides, streams),
            ("decode_batch", _batch_sides, rows),
        ):
            seconds = race(sides(file), inputs, setting.runs, fresh=list)
            times = {name: figure(taken.repeat / len(ids) * 1e9) for name, taken in seconds.items()}
            yield {"model": model_name, "call": call, **times, "ratio": ratio(seconds, "repeat")}
