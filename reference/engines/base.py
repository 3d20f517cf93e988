"""What `Tokenizer` and the mirror classes ask of an engine."""

from collections.abc import Container, Iterable, Sequence
from typing import Any, Protocol, Self

from ..batch import Batch, batch_of

Ids = Iterable[int] | Any
"""A list of ids, or a numpy array or torch tensor of them."""


class Engine(Protocol):
    model: Any

    def parsing_special(self) -> Self:
        """Return the engine for `parse_special`. Most leave special tokens to their caller."""
        return self

    def pieces(self, text: str) -> list[str]:
        """Return the text's pieces, as the vocabulary spells them."""

    def encode(self, text: str) -> list[int]:
        """Return the ids of the text's pieces."""

    def decode(self, ids: Ids, errors: str = "replace") -> str:
        """Return the text. `errors` says what becomes of broken UTF-8, as in `bytes.decode`."""

    def count(self, text: str) -> int:
        return len(self.encode(text))

    def encode_batch(self, texts: Sequence[str], threads: int | None) -> Batch:
        return batch_of([self.encode(text) for text in texts])


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")


def id_list(ids: Ids) -> list[int]:
    """Return ids as a plain list, whichever container they came in."""
    plain = ids.tolist() if hasattr(ids, "tolist") else ids
    if isinstance(plain, str) or not isinstance(plain, Iterable):
        raise TypeError(f"ids must be a list, an array or a tensor, not {type(plain).__name__}")
    listed = [id_.tolist() if hasattr(id_, "tolist") else id_ for id_ in plain]
    if any(isinstance(id_, list) for id_ in listed):
        raise TypeError("ids must have one dimension; decode the rows of a batch one by one")
    return listed


def ids_among(known: Container[int], ids: Ids) -> list[int]:
    listed = id_list(ids)
    for id_ in listed:
        if id_ not in known:
            raise UnknownIdError(id_)
    return listed


class UnknownIdError(ValueError):
    def __str__(self) -> str:
        return f"Unknown piece identifier: {self.args[0]!r}"


class MissingPieceError(ValueError):
    def __str__(self) -> str:
        return f"Piece is not in vocabulary: {self.args[0]}"
