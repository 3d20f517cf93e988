"""The ids that a caller gives to be decoded, in whichever container."""

from collections.abc import Container, Iterable
from typing import Any

Ids = Iterable[int] | Any
"""A list of ids, or a numpy array or torch tensor of them."""


class UnknownIdError(ValueError):
    def __str__(self) -> str:
        return f"Unknown piece identifier: {self.args[0]!r}"


def id_list(ids: Ids) -> list[int]:
    plain = ids.tolist() if hasattr(ids, "tolist") else ids
    if isinstance(plain, str) or not isinstance(plain, Iterable):
        raise TypeError(f"ids must be a list, an array or a tensor, not {type(plain).__name__}")
    listed = [id_.tolist() if hasattr(id_, "tolist") else id_ for id_ in plain]
    if any(isinstance(id_, list) for id_ in listed):
        raise TypeError("ids must have one dimension; decode the rows of a batch one by one")
    return listed


def ids_among(known: Container[int], ids: Ids, refused: tuple[type, ...] = ()) -> list[int]:
    """Python takes True and 1.0 for 1. `refused` has those of their types that may not be ids."""
    listed = id_list(ids)
    for id_ in listed:
        if isinstance(id_, refused):
            raise TypeError(f"{id_!r} is not an id: ids are integers, not {type(id_).__name__}")
        if id_ not in known:
            raise UnknownIdError(id_)
    return listed
