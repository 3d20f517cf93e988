"""The calls of `reference.bulk`, on csrc/corpus/. None holds the GIL while it works."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ..reference.bulk import Bytes, PackedTexts, Scan
from .core import Handle, ffi, lib, native


class CScanner:
    def scan(self, block: Bytes, separator: bytes, field: bytes | None) -> Scan:
        form = (*_array(separator), *((ffi.NULL, 0) if field is None else _array(field)))
        found = ffi.new("tm_records *")
        status = lib.tm_scan_records(*_array(block), form, found)
        data = memoryview(owned(found.texts))
        offsets, lines, left_out = (
            np.frombuffer(owned(numbers), np.uint32)
            for numbers in (found.offsets, found.lines, found.left_out)
        )
        native.check_status(status)
        records = [
            (line, block[start:end]) for line, start, end in left_out.reshape(-1, 3).tolist()
        ]
        return Scan(
            PackedTexts(data, offsets), cast(Sequence[int], lines), records, found.line_count
        )

    def are_utf8(self, texts: PackedTexts) -> bool:
        return bool(lib.tm_are_utf8(c_texts(texts)))


class CBulk(CScanner):
    def __init__(self, engine: Handle, ids: NDArray[np.int64] | None) -> None:
        """`ids` has the id of each piece's number, unless they are the same."""
        self._engine = engine
        self._ids = (ffi.NULL, 0) if ids is None else _array(ids, "int64_t[]")

    def encode(
        self,
        texts: PackedTexts,
        dtype: str,
        parse_special: bool,
        before: Sequence[int],
        after: Sequence[int],
    ) -> tuple[NDArray[Any], NDArray[np.int64]]:
        around = [ffi.new("uint32_t[]", list(ids)) for ids in (before, after)]
        layout = (*around, len(before), len(after), *self._ids, dtype == "uint16")
        flags = lib.TM_PARSE_SPECIAL if parse_special else 0
        out, ends = ffi.new("tm_bytes *"), np.empty(len(texts.offsets) - 1, np.int64)
        c_ends = ffi.from_buffer("int64_t[]", ends)
        status = lib.tm_encode_documents(
            self._engine.pointer, c_texts(texts), flags, layout, out, c_ends
        )
        ids = np.frombuffer(owned(out), dtype)
        native.check_status(status)
        return ids, ends


def _array(buffer: Any, c_type: str = "uint8_t[]") -> tuple[Any, int]:
    items = ffi.from_buffer(c_type, buffer)
    return items, len(items)


def c_texts(texts: PackedTexts) -> tuple[Any, ...]:
    offsets, count = _array(texts.offsets, "uint32_t[]")
    if not count:
        raise ValueError("even no texts have one offset")
    return *_array(texts.data), offsets, count - 1


def owned(array: Any) -> Any:
    """Return a buffer that takes over the items of a `tm_bytes` or a `tm_ids`."""
    size = array.count * ffi.sizeof(ffi.typeof(array.items).item)
    return ffi.buffer(ffi.gc(array.items, lib.tm_free), size)
