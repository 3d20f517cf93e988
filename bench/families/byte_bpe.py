"""The two byte-level mirrors against their sources, on GPT-2."""

from collections.abc import Callable, Iterator
from typing import Any

from tokenmirror import fast

from ..method import OURS, Row, Setting, Side, race, speed_row, table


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
