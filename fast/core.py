"""The C module, and the conversions that every engine needs to build its model."""

import os
from array import array
from collections.abc import Iterable
from itertools import accumulate
from typing import Any, Self

try:
    from ._core import ffi, lib
except ImportError as error:
    raise ImportError(
        f"tokenmirror.fast needs its C module, which did not load ({error}). Install tokenmirror "
        "with a C compiler and without TOKENMIRROR_NO_C, or use tokenmirror.reference"
    ) from error

from . import _core as native

__all__ = ["Handle", "cpu_paths", "ffi", "lib", "native", "new_handle", "strings", "uint32s"]

if not lib.py_add_functions(id(native)):
    raise MemoryError

CACHE_BYTES = 56 << 20  # with the part that each thread starts from, at most 64 MB


class Handle(int):
    """The address of C memory, as `native`'s functions take it. It keeps the memory alive."""

    pointer: Any

    def __new__(cls, pointer: Any) -> Self:
        handle = super().__new__(cls, ffi.cast("uintptr_t", pointer))
        handle.pointer = pointer
        return handle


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


def uint32s(values: Iterable[int]) -> Any:
    return ffi.from_buffer("uint32_t[]", array("I", list(values)))


def strings(joined: bytes, lengths: Iterable[int]) -> dict[str, Any]:
    """Return the fields of a `tm_strings`."""
    offsets = uint32s(accumulate(lengths, initial=0))
    data = ffi.from_buffer("uint8_t[]", joined)
    return {"bytes": data, "offsets": offsets, "count": len(offsets) - 1}


def new_handle(
    constructor: Any, model_type: str, fields: dict[str, Any], *, borrows: bool = False
) -> Handle:
    """Build a C engine, which is freed along with the handle. So is a model that it `borrows`."""
    made = ffi.new("tm_engine **")
    options = {"cpu": _chosen_cpu(), "cache_bytes": CACHE_BYTES}
    model = ffi.new(f"{model_type} *", fields)
    status = constructor(model, options, made)
    if status == lib.TM_NO_MEMORY:
        raise MemoryError
    if status != lib.TM_OK:
        raise ValueError("the model is malformed, or has more than the C core's 16 million pieces")
    return engine_handle(made[0], (model, fields) if borrows else None)


def engine_handle(engine: Any, borrowed: object) -> Handle:
    return Handle(ffi.gc(engine, lambda engine, kept=borrowed: lib.tm_engine_free(engine)))
