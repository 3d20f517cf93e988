"""Spans and windows against tokenizers 0.2x, the last to have them, and `truncate`."""

from collections.abc import Iterator
from importlib.metadata import version
from itertools import chain
from timeit import repeat
from typing import Any

from tokenmirror import fast

from ..method import OURS, Row, Setting, Side, figure, race, speed_row, table

MODELS = "bert-uncased", "roberta", "qwen3", "xlm-roberta"
DOCUMENTS = 250  # about 1 MB, since tokenizers takes half a second for that
WINDOW, STRIDE = 384, 128


def file_of(setting: Setting, model: str) -> str:
    return str(setting.zoo / model / "tokenizer.json")


def sides_of(file: str, **windows: int) -> dict[str, Side]:
    import tokenizers

    def load_ours() -> Any:
        tokenizer = fast.load(file)
        tokenizer.spans("")  # which compiles the stages for spans
        return tokenizer

    def load_theirs() -> Any:
        tokenizer = tokenizers.Tokenizer.from_file(file)
        if windows:
            tokenizer.enable_truncation(**windows)
        return tokenizer

    options: dict[str, Any] = {"spans": True, "parse_special": True, "add_special": True, **windows}
    return {
        OURS: Side(
            load_ours, lambda ours, texts: ours.encode_batch(texts, **options), fast.Batch.tolist
        ),
        "tokenizers": Side(
            load_theirs,
            lambda theirs, texts: theirs.encode_batch(texts),
            lambda out: (row.ids for first in out for row in chain([first], first.overflowing)),
        ),
    }


def race_rows(setting: Setting, model: str, corpora: list[str], **windows: int) -> Iterator[Row]:
    if not version("tokenizers").startswith("0."):
        print("Left out: it needs tokenizers 0.2x, which the transformers environment has.")
        return
    sides = sides_of(file_of(setting, model), **windows)
    for corpus in corpora:
        documents = setting.documents(corpus)
        documents = documents[:: max(len(documents) // DOCUMENTS, 1)]
        seconds = race(sides, documents, setting.runs)
        yield {"corpus": corpus} | speed_row(sides, seconds, sum(map(len, documents)))


def register_spans_table(model: str) -> None:
    @table(f"spans, {model}, one thread")
    def rows(setting: Setting) -> Iterator[Row]:
        """`encode_batch(spans=True)` on 1 MB of each corpus. MB/s, first pass (repeat pass)."""
        return race_rows(setting, model, setting.corpus_names())


for name in MODELS:
    register_spans_table(name)


@table("spans in windows, roberta, one thread")
def in_windows(setting: Setting) -> Iterator[Row]:
    """The same, in windows of 384 ids that overlap by 128."""
    return race_rows(setting, MODELS[1], setting.corpus_names(), max_length=WINDOW, stride=STRIDE)


@table("truncate")
def truncate(setting: Setting) -> Iterator[Row]:
    """`truncate(text, 512)` on a million characters, in ms (as a share of `count(text)`)."""
    texts = {
        corpus: b"".join(setting.documents(corpus)).decode()[: 10**6]
        for corpus in setting.corpus_names()
    }
    for model in MODELS:
        tokenizer = fast.load(file_of(setting, model))
        shares = {
            corpus: share_of_count(tokenizer, text, setting.runs) for corpus, text in texts.items()
        }
        yield {"model": model} | shares


def share_of_count(tokenizer: fast.Tokenizer, text: str, runs: int) -> str:
    calls = lambda: tokenizer.truncate(text, 512), lambda: tokenizer.count(text)
    cutting, counting = (min(repeat(call, number=1, repeat=runs + 1)) for call in calls)
    return f"{figure(1000 * cutting)} ({cutting / counting:.3f})"
