"""The C module: cffi's two objects, and the functions of csrc/binding.c.

`engine`, `jieba`, `out` and `ends` are addresses, and `encoding` is a `tm_encoding`.
"""

from typing import Any, TypeVar, overload

_Label = TypeVar("_Label")

ffi: Any
lib: Any

@overload
def encode(engine: int, encoding: int, text: object, labels: tuple[_Label, ...], /) -> list[_Label]:
    """Return `labels[piece]` for each of the text's pieces."""

@overload
def encode(engine: int, encoding: int, text: object, labels: None, /) -> int:
    """Return how many pieces the text has."""

def encode_batch(
    engine: int, encoding: int, texts: tuple[object, ...], threads: int, out: int, ends: int, /
) -> None:
    """Fill `out` and `ends` as `tm_encode_batch` does."""

def decode(engine: int, pieces: object, limit: int, errors: str, /) -> str:
    """`pieces` is a list of int or a buffer of uint32, each below `limit` or else a LookupError."""

def cut(jieba: int, text: str, /) -> list[str]:
    """Return jieba's words."""
