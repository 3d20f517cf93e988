"""Each library's quickest way to do each job with a tokenizer.json. All read special tokens."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import pairwise
from typing import Any

from .method import OURS

Encode = Callable[[str], list[int]]


@dataclass(frozen=True)
class Library:
    module: str
    load: Callable[[Any, str], Any]
    """Takes the module and the file."""
    batch: Callable[[Any, list[str]], Any]
    rows: Callable[[Any], Iterable[Sequence[int]]]
    """Turns what `batch` gave into each text's ids. It is not timed."""
    encoder: Callable[[Any, list[int]], Encode] | None = None
    """Gives the call that adds the template. It is told the template's ids."""
    decoder: Callable[[Any], Callable[[list[int]], str]] | None = None

    def opened(self, file: str) -> Any:
        return self.load(import_module(self.module), file)


def _flat_rows(result: tuple[bytes, bytes]) -> Iterable[Sequence[int]]:
    ids, offsets = memoryview(result[0]).cast("I"), memoryview(result[1]).cast("Q")
    return (ids[start:end] for start, end in pairwise(offsets))


def _with_flat_batches(module: str) -> Library:
    return Library(
        module,
        lambda library, file: library.Tokenizer.from_file(file),
        lambda tok, texts: tok.encode_batch_flat(texts),
        _flat_rows,
        lambda tok, _: lambda text: tok.encode(text, True).ids,
        lambda tok: tok.decode,
    )


def _gigatoken_encoder(tok: Any, template: list[int]) -> Encode:
    """It has no template, so its user adds those ids."""
    first, last = template[:1], template[1:]
    if template:
        return lambda text: [*first, *tok.encode(text).tolist(), *last]
    return lambda text: tok.encode(text).tolist()


LIBRARIES = {
    OURS: Library(
        "tokenmirror.fast",
        lambda library, file: library.load(file),
        lambda tok, texts: tok.encode_batch(texts, parse_special=True),
        iter,
        lambda tok, _: lambda text: tok.encode(text, parse_special=True, add_special=True),
        lambda tok: tok.decode,
    ),
    "fastokens": _with_flat_batches("fastokens"),
    "gigatoken": Library(
        "gigatoken",
        lambda library, file: library.Tokenizer(file),
        lambda tok, texts: tok.encode_batch(texts),
        lambda result: result.tolist(),
        _gigatoken_encoder,
        lambda tok: lambda ids: tok.decode(ids).decode(errors="replace"),
    ),
    "snaptokens": _with_flat_batches("snaptokens"),
    "tokenizers": Library(
        "tokenizers",
        lambda library, file: library.Tokenizer.from_file(file).compile(),
        lambda tok, texts: tok.encode_batch(texts, add_special_tokens=False),
        lambda result: (encoding.ids for encoding in result),
        lambda tok, _: lambda text: tok.encode(text).ids,
        lambda tok: lambda ids: tok.decode(ids, skip_special_tokens=False),
    ),
    "nanotoken": Library(
        "nanotoken",
        lambda library, file: library.Tokenizer(file),
        lambda tok, texts: tok.encode_batch(texts, add_special_tokens=False),
        lambda result: result.to_list(),
    ),
}
