"""The C module, and how its objects are made from tables."""

import atexit
import os
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, Self

try:
    from ._core import ffi, lib
except ImportError as error:
    raise ImportError(
        f"tokenmirror.fast needs its C module, which did not load ({error}). Install tokenmirror "
        "with a C compiler and without TOKENMIRROR_NO_C, or use tokenmirror.reference"
    ) from error

from . import _core as native

__all__ = ["ffi", "lib", "native"]

if not lib.py_add_functions(id(native)):
    raise MemoryError

# csrc/python/helper_threads.c says why a batch's threads need these.
atexit.register(native.before_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=native.before_fork,
        after_in_parent=native.after_fork_in_parent,
        after_in_child=native.after_fork_in_child,
    )

CACHE_BYTES = 56 << 20  # with the part that each thread starts from, at most 64 MB

Tables = Mapping[str, Any]
"""By name. Each is a number, a str, or anything that has a buffer. See csrc/runtime/tables.h."""


class Handle(int):
    """The address of C memory, as `native`'s functions take it. It keeps the memory alive."""

    pointer: Any
    """The same address for cffi. Keep the handle for as long as this is in use."""
    kept: tuple[object, ...]

    def __new__(cls, pointer: Any, *kept: object) -> Self:
        handle = super().__new__(cls, ffi.cast("uintptr_t", pointer))
        handle.pointer, handle.kept = pointer, kept
        return handle


class CStage(NamedTuple):
    name: str
    """As in `STAGE(name, …)` in csrc/. That file lists the tables."""
    tables: Tables
    partner: Handle = Handle(ffi.NULL)


def new_engine(stages: Sequence[CStage], piece_count: int) -> Handle:
    borrowed: list[object] = [stages]
    described = [
        (getattr(lib, f"tm_stage_{name}"), c_tables(tables, borrowed), partner.pointer)
        for name, tables, partner in stages
    ]
    options = {"piece_count": piece_count, "cpu": _chosen_cpu(), "cache_bytes": CACHE_BYTES}
    made = ffi.new("tm_engine **")
    native.check_status(lib.tm_engine_new(described, len(described), options, made))
    return _owning(made[0], lib.tm_engine_free, borrowed)


def new_object(type_name: str, tables: Tables) -> Handle:
    """Make an object that needs only tables, such as a `tm_jieba`."""
    borrowed: list[object] = []
    made = ffi.new(f"{type_name} **")
    native.check_status(getattr(lib, f"{type_name}_new")(c_tables(tables, borrowed), made))
    return _owning(made[0], getattr(lib, f"{type_name}_free"), borrowed)


def new_decoder(tables: Tables, steps: Sequence[CStage] = ()) -> Handle:
    """A step that runs no stage has no name."""
    borrowed: list[object] = [steps]
    made = ffi.new("tm_decoder **")
    native.check_status(lib.tm_decoder_new(c_tables(tables, borrowed), made))
    handle = _owning(made[0], lib.tm_decoder_free, borrowed)
    for name, step_tables, partner in steps:
        type_ = getattr(lib, f"tm_stage_{name}") if name else ffi.NULL
        step = type_, c_tables(step_tables, borrowed), partner.pointer
        native.check_status(lib.tm_decoder_add_step(made[0], step))
    return handle


def _owning(pointer: Any, free: Callable[[Any], None], borrowed: object) -> Handle:
    # The garbage collector finalizes the objects of a cycle in any order. If it saw `ffi.gc`'s
    # object, it could free the memory before a user's `__del__` encodes one last text.
    owner = native.hide_from_collector(ffi.gc(pointer, free))
    return Handle(pointer, owner, borrowed)


def c_tables(tables: Tables, borrowed: list[object]) -> tuple[Any, int]:
    """Return a `tm_tables`, and add to `borrowed` all that must outlive it."""
    entries = []
    for name, table in tables.items():
        buffer = ffi.from_buffer(as_buffer(table))
        entries.append((ffi.new("char[]", name.encode()), buffer, len(buffer)))
    items = ffi.new("tm_table[]", entries)
    borrowed += entries, items
    return items, len(entries)


def as_buffer(table: Any) -> Any:
    match table:
        case int():
            return array("q", [table])
        case float():
            return array("d", [table])
        case str():
            return table.encode()
    return table


def uint32s(values: Iterable[int]) -> "array[int]":
    try:
        return array("I", values if isinstance(values, array | list) else list(values))
    except OverflowError:
        raise ValueError("this model has an id that is negative or needs over 32 bits") from None


def strings(joined: bytes, lengths: Iterable[int]) -> bytes:
    """Return a table of strings, which are given end to end."""
    offsets = uint32s(accumulate(lengths, initial=0))
    return b"".join([uint32s([len(offsets) - 1]), offsets, joined])


def utf8_strings(texts: Iterable[str | bytes], *, short_marks: bool = False) -> bytes:
    """With `short_marks`, each `▁` becomes a space, and a text that has a real space is empty."""
    return native.pack_strings(texts, short_marks)


def cpu_paths() -> dict[str, int]:
    """Return the versions of the vector code that this processor can run, the fastest last."""
    paths = {
        "portable": lib.TM_CPU_PORTABLE,
        "avx2": lib.TM_CPU_AVX2,
        "avx512": lib.TM_CPU_AVX512,
        "neon": lib.TM_CPU_NEON,
    }
    return {name: cpu for name, cpu in paths.items() if lib.tm_cpu_supported(cpu)}


def _chosen_cpu() -> int:
    paths = cpu_paths()
    name = os.environ.get("TOKENMIRROR_CPU") or list(paths)[-1]
    if name not in paths:
        raise ValueError(f"TOKENMIRROR_CPU is {name!r}, but here it can be {' or '.join(paths)}")
    return paths[name]
