"""The ids that a caller gives to be decoded, in whichever container."""

from collections.abc import Container, Iterable, Mapping
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Self

from .batch import Batch
from .columns import from_arrow

Ids = Iterable[int] | Any
"""A list of ids, or an array or a tensor of them."""


Unknown = Literal["raise", "skip"]


class Skips(NamedTuple):
    """Which ids are left out before the decoders see any."""

    special: bool = False
    unknown: bool = False

    @classmethod
    def of(cls, skip_special: bool, unknown: Unknown) -> Self:
        if unknown not in ("raise", "skip"):
            raise ValueError(f'unknown must be "raise" or "skip", not {unknown!r}')
        return cls(bool(skip_special), unknown == "skip")


NO_SKIPS = Skips()


class UnknownIdError(ValueError):
    def __str__(self) -> str:
        return f"Unknown piece identifier: {self.args[0]!r}"


def id_list(ids: Ids) -> list[int]:
    plain = ids.tolist() if hasattr(ids, "tolist") else from_arrow(ids)
    if isinstance(plain, str) or not isinstance(plain, Iterable):
        raise TypeError(f"ids must be a list, an array or a tensor, not {type(plain).__name__}")
    listed = [id_.tolist() if hasattr(id_, "tolist") else id_ for id_ in plain]
    if any(isinstance(id_, list) for id_ in listed):
        raise TypeError("ids must have one dimension; for the rows of a batch, use decode_batch")
    return listed


def id_rows(rows: Batch | Iterable[Ids]) -> Iterable[Ids]:
    if isinstance(rows, Batch):
        return (rows.ids[start:end] for start, end in pairwise(rows.offsets.tolist()))
    if not isinstance(rows, str | bytes | Mapping) and isinstance(rows, Iterable):
        listed = list(from_arrow(rows))
        if not (listed and (isinstance(listed[0], int) or getattr(listed[0], "ndim", 1) == 0)):
            return listed
    raise TypeError("decode_batch takes a Batch, a matrix or lists of ids; for one row, use decode")


def ids_among(
    known: Container[int], ids: Ids, refused: tuple[type, ...] = (), *, skips_unknown: bool = False
) -> list[int]:
    """Python takes True and 1.0 for 1. `refused` has those of their types that may not be ids."""
    kept = []
    for id_ in id_list(ids):
        if isinstance(id_, refused):
            raise TypeError(f"{id_!r} is not an id: ids are integers, not {type(id_).__name__}")
        if id_ in known:
            kept.append(id_)
        elif not (skips_unknown and isinstance(id_, int)):
            raise UnknownIdError(id_)
    return kept
