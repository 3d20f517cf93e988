"""The texts that a caller gives to be encoded, in whichever container."""

from collections.abc import Iterable, Mapping
from typing import Any

Texts = Iterable[str] | Any
"""A list of texts, or a column of them from Arrow, pandas or numpy."""


def texts_in(texts: Texts) -> tuple[str, ...]:
    if isinstance(texts, str | bytes) or getattr(texts, "ndim", None) == 0:
        raise TypeError("encode_batch takes a list of texts; for one text, use encode")
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):  # which would give their keys
        given = type(texts).__name__
        raise TypeError(f"encode_batch takes a list of texts, not a {given}; give it one column")
    as_list = getattr(texts, "to_pylist", None) or getattr(texts, "tolist", None)
    if as_list is None:
        return tuple(texts)
    column = tuple(as_list())
    for row, text in enumerate(column):
        if not isinstance(text, str):
            found = "null" if text is None else f"{text!r:.40}"
            raise TypeError(f"each text must be a str, but row {row} of the column is {found}")
    return column
