"""The C module: cffi's two objects, and the functions of csrc/python/.

`engine`, `decoder`, `jieba`, `out` and `ends` are addresses, and `encoding` is a `tm_encoding`.
"""

from collections.abc import Iterable
from typing import Any, TypeVar, overload

_Label = TypeVar("_Label")

ffi: Any
lib: Any

@overload
def encode(
    engine: int,
    encoding: int,
    text: object,
    parse_special: bool,
    add_special: bool,
    labels: tuple[_Label | None, ...],
    /,
) -> list[_Label]:
    """Return `labels[piece]` for each of the text's pieces. A label of None is a LookupError."""

@overload
def encode(
    engine: int,
    encoding: int,
    text: object,
    parse_special: bool,
    add_special: bool,
    labels: None,
    /,
) -> int:
    """Return how many pieces the text has."""

def encode_batch(
    engine: int,
    encoding: int,
    texts: tuple[object, ...],
    flags: int,
    threads: int,
    out: int,
    ends: int,
    /,
) -> None:
    """Fill `out` and `ends` as `tm_encode_batch` does."""

def decode(
    decoder: int, ids: object, errors: str, skip_special: bool, skip_unknown: bool, /
) -> str:
    """`ids` is a list of int or a buffer of uint32. Anything else in it is a LookupError."""

def new_stream(
    decoder: int, prompt: object, errors: str, skip_special: bool, skip_unknown: bool, /
) -> object:
    """`prompt` is like the ids of `decode`."""

def copy_stream(stream: object, /) -> object: ...
def push(stream: object, id: object, /) -> str | None:
    """Return None, and change nothing, for an id that is unknown or is no plain int."""

def pushed_ids(stream: object, /) -> bytes:
    """Return the ids that `push` has taken since the last `flush`, with 32 bits for each."""

def flush(stream: object, /) -> str: ...
def cut(jieba: int, text: str, /) -> list[str]:
    """Return jieba's words."""

def pack_strings(texts: Iterable[str | bytes], short_marks: bool, /) -> bytes:
    """Return a table of strings. A str becomes UTF-8, in which a surrogate has three bytes."""

def unpack_strings(joined: bytes, offsets: bytes, /) -> list[str]:
    """Return the UTF-8 between each two neighbouring offsets, which have 32 bits."""

def before_exit() -> None:
    """Wait for the batches that have helper threads, and give later ones none."""

def before_fork() -> None:
    """Keep new helper threads out of Python, until one of the next two is called."""

def after_fork_in_parent() -> None: ...
def after_fork_in_child() -> None: ...
def hide_from_collector(value: object, /) -> object:
    """Return an object that keeps `value` alive, out of the garbage collector's sight."""

def check_status(status: int, /) -> None:
    """Raise the error for a `tm_status`, if it is one."""
