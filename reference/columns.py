"""The texts that a caller gives to be encoded, in whichever container."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

Texts = Iterable[str] | Any
"""A list of texts, or a column of them from Arrow, pandas or numpy."""


def texts_in(texts: Texts) -> tuple[str, ...]:
    if isinstance(texts, str | bytes) or getattr(texts, "ndim", None) == 0:
        raise TypeError("encode_batch takes a list of texts; for one text, use encode")
    # The type is asked, since a pandas Series has an attribute for each of its labels.
    kind = type(texts)
    if hasattr(kind, "columns"):
        raise TypeError(
            f"encode_batch takes a list of texts, not a {kind.__name__}; give it one column"
        )
    if hasattr(kind, "to_pylist") or hasattr(kind, "tolist"):
        return _checked_column(texts.tolist() if hasattr(kind, "tolist") else from_arrow(texts))  # type: ignore[union-attr]
    if isinstance(texts, Mapping):
        advice = "give it one column, or else its keys()"
        warnings.warn(f"encode_batch encodes the keys of a {kind.__name__}; {advice}", stacklevel=3)
    listed = tuple(texts)
    if listed and isinstance(listed[0], tuple | list):  # as tokenizers takes pairs, or words
        raise TypeError(
            f"the text must be a str, not {type(listed[0]).__name__}; give the second texts of "
            "pairs as pairs=, and join a text's words"
        )
    return listed


def _checked_column(texts: list[Any]) -> tuple[str, ...]:
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            found = "null" if text is None else f"{text!r:.40}"
            raise TypeError(f"each text must be a str, but row {row} of the column is {found}")
    return tuple(texts)


def from_arrow(value: Any) -> Any:
    """Return an Arrow column, or one cell of it, as Python's own values, and the rest as it is."""
    convert = getattr(type(value), "to_pylist", None) or getattr(type(value), "as_py", None)
    return convert(value) if convert else value
