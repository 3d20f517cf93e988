"""Reading a column of strings out of an Arrow record batch a block at a time."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

import numpy as np

from .arrow_layout import BatchLayout, Buffer
from .columns import row_ranges

ROWS_INDEXED = 1 << 16
"""Rows whose offsets are held at a time. A multiple of 8, since a byte says which are null."""


def in_small_arrays(file: Any, batch: BatchLayout, offset_type: str) -> Iterator[Any]:
    """Damage is an ArrowException or an OSError, as in pyarrow's own reader."""
    if not batch.rows:
        return
    pyarrow, width = import_module("pyarrow"), np.dtype(offset_type).itemsize
    data, offsets = _Stream(file, batch.data), _Stream(file, batch.offsets)
    validity = batch.validity and _Stream(file, batch.validity)
    index = np.frombuffer(offsets.read(width), offset_type)
    data.read(int(index[0]))  # which belongs to no row
    for first in range(0, batch.rows, ROWS_INDEXED):
        rows = min(ROWS_INDEXED, batch.rows - first)
        ends = np.frombuffer(offsets.read(rows * width), offset_type)
        index = np.concatenate([index[-1:], ends], dtype=np.int64)
        if (index[1:] < index[:-1]).any():
            raise OSError("the offsets of a column are out of order")
        bits = validity and validity.read((rows + 7) // 8)
        for row, end_row in row_ranges(index):
            own = index[row : end_row + 1] - index[row]
            # The bits can only be parted between bytes, so the array starts with empty rows.
            spare = row % 8
            own = np.concatenate([np.zeros(spare, np.int64), own])
            buffers = [bits and bits[row // 8 :], pyarrow.py_buffer(own), data.read(int(own[-1]))]
            yield pyarrow.Array.from_buffers(
                pyarrow.large_binary(), end_row - row, buffers, offset=spare
            )


class _Stream:
    """A buffer, from its start to its end."""

    def __init__(self, file: Any, buffer: Buffer) -> None:
        self._stream, self._left = file.get_stream(buffer.start, buffer.stored_size), buffer.size
        if buffer.codec:
            pyarrow = import_module("pyarrow")
            self._stream = pyarrow.CompressedInputStream(self._stream, buffer.codec)

    def read(self, size: int) -> Any:
        if not 0 <= size <= self._left or len(found := self._stream.read_buffer(size)) < size:
            raise OSError("a column is shorter than its batch says")
        self._left -= size
        return found
