"""GPT-2, against gigatoken and tokenizers, and the two mirrors against their sources."""

import random
import string
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tokenmirror import fast

from .. import jobs
from ..jobs import to_ids, to_list, to_text
from ..method import OURS, Row, Setting, Side, figure, race, ratio, speed_row, table

SPECIAL = ["<|endoftext|>"]


def batch_sides(folder: Path) -> dict[str, Side]:
    import gigatoken
    import tokenizers

    file = str(folder / "tokenizer.json")

    def batch(tokenizer: Any, texts: list[str]) -> Any:
        return tokenizer.encode_batch(texts)

    return {
        OURS: Side(lambda: fast.load(folder), batch, fast.Batch.tolist),
        "gigatoken": Side(lambda: gigatoken.Tokenizer(file), batch, lambda out: out.tolist()),
        "tokenizers": Side(
            lambda: tokenizers.Tokenizer.from_file(file).compile(),
            batch,
            lambda out: (list(encoding.ids) for encoding in out),
        ),
    }


@table("GPT-2 batch, one thread")
def one_thread(setting: Setting) -> Iterator[Row]:
    """`encode_batch`, MB/s, first pass (repeat pass). The ratio is to the faster peer."""
    yield from jobs.batch_rows(setting, batch_sides(setting.models / "gpt2"), SPECIAL)


@table("GPT-2 batch, two threads", threads=2)
def two_threads(setting: Setting) -> Iterator[Row]:
    """`encode_batch`, MB/s, first pass (repeat pass). The ratio is to the faster peer."""
    yield from jobs.batch_rows(setting, batch_sides(setting.models / "gpt2"), SPECIAL)


@table("GPT-2, one short line a call")
def lines(setting: Setting) -> Iterator[Row]:
    """`encode` to a list, on lines of up to 200 bytes. MB/s, first pass (repeat pass)."""
    load = {name: side.load for name, side in batch_sides(setting.models / "gpt2").items()}
    callers = {
        OURS: lambda: load[OURS]().encode,
        "gigatoken": lambda: to_list(load["gigatoken"]().encode),
        "tokenizers": lambda: to_ids(load["tokenizers"]().encode),
    }
    yield from jobs.line_rows(setting, callers, SPECIAL)


@table("GPT-2 decode")
def decode(setting: Setting) -> Iterator[Row]:
    """From a document's list of ids to a `str`. MB/s of text, first pass (repeat pass)."""
    load = {name: side.load for name, side in batch_sides(setting.models / "gpt2").items()}
    callers = {
        OURS: lambda: load[OURS]().decode,
        "gigatoken": lambda: to_text(load["gigatoken"]().decode),
        "tokenizers": lambda: load["tokenizers"]().decode,
    }
    yield from jobs.decode_rows(setting, callers, SPECIAL, load[OURS]().encode)


@table("GPT-2 in a new process")
def new_process(setting: Setting) -> Iterator[Row]:
    """The time to import, load and encode one batch, and the peak memory that this adds."""
    file = str(setting.models / "gpt2" / "tokenizer.json")
    loads = {
        OURS: f"from tokenmirror import fast; tokenizer = fast.load({str(Path(file).parent)!r})",
        "gigatoken": f"import gigatoken; tokenizer = gigatoken.Tokenizer({file!r})",
    }
    yield from jobs.new_process_rows(setting, loads, SPECIAL)


@table("GPT-2 load, and one long word")
def load_and_long_word(setting: Setting) -> Iterator[Row]:
    """Milliseconds. The word is a million random letters."""
    word = "".join(random.Random(0).choices(string.ascii_lowercase, k=1_000_000))
    seconds = race(batch_sides(setting.models / "gpt2"), [word.encode()], setting.runs)
    for job, phase in ("load", "load"), ("long word", "first"):
        times = {name: figure(1000 * getattr(taken, phase)) for name, taken in seconds.items()}
        yield {"job": job} | times | {"ratio": f"**{ratio(seconds, phase)}**"}


@table("GPT-2 mirrors against their sources", against_sources=True)
def mirrors(setting: Setting) -> Iterator[Row]:
    """One call a document, on 2 MB of the ASCII documents of en. MB/s, first pass (repeat pass)."""
    from originals import original

    vocab, merges = (setting.models / "gpt2" / name for name in ("vocab.json", "merges.txt"))
    ascii_only = [document for document in setting.documents("en") if document.isascii()]
    documents = ascii_only[:: max(len(ascii_only) // 500, 1)][:500]

    def curated(cls: Any) -> Any:
        return cls.load_from_files(vocab=vocab, merges=merges)

    def sapnous(cls: Any) -> Any:
        return cls(str(vocab), str(merges))

    def side(load: Callable[[Any], Any], cls: Any, method: str) -> Side:
        return Side(
            lambda: getattr(load(cls), method),
            lambda encode, texts: list(map(encode, texts)),
            lambda out: (row[0] if isinstance(row, tuple) else row for row in out),
        )

    for name, load, method in [
        ("ByteBPEProcessor", curated, "encode_as_ids"),
        ("ByteBPEProcessor", curated, "encode"),
        ("SapnousTokenizer", sapnous, "encode"),
    ]:
        source = original(name, repaired=load is sapnous)
        sides = {
            OURS: side(load, getattr(fast, name), method),
            "source": side(load, source, method),
        }
        seconds = race(sides, documents, setting.runs)
        yield {"method": f"`{name}.{method}`"} | speed_row(sides, seconds, sum(map(len, documents)))
