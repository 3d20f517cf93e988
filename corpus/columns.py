"""Taking documents out of the cells of an Arrow array."""

from collections.abc import Iterator, Sequence
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..reference.bulk import Bytes, PackedTexts
from . import sizes
from .documents import Documents, Parser, Part, Problem, Short, documents_of, in_blocks, undecodable
from .inputs import Input
from .json_lines import listed
from .mismatches import Note
from .records import LongRecord

OFFSET_TYPES = {"string": "<i4", "binary": "<i4", "large_string": "<i8", "large_binary": "<i8"}
OTHER_TYPES = ("string_view", "binary_view", "null")
"""Types that are first converted to one of those above, as dictionary columns are too."""
MOST_ROWS, ROW_OVERHEAD = 1 << 16, 8
"""In one part, and what each counts for beside its text: empty rows take memory too."""
ROWS_CONVERTED = 1024
"""Rows converted at a time. That copies each text, even one stored once for a million rows."""


class Column:
    """The column that `--field` names."""

    def __init__(self, source: Input, schema: Any, parser: Parser) -> None:
        self._parser, self.name = parser, parser.options.field
        if (count := schema.names.count(self.name)) != 1:
            found = f"{count} columns named" if count else "no column"
            raise ValueError(
                f"{source.name} has {found} {self.name!r}; it has {listed(schema.names)}"
            )
        type_ = schema.field(self.name).type
        values = str(type_.value_type if hasattr(type_, "index_type") else type_)
        if values not in (*OFFSET_TYPES, *OTHER_TYPES):
            raise ValueError(f"the column {self.name!r} of {source.name} is {values:.80}, not text")
        is_utf8 = parser.options.is_utf8
        self._encoding = None if is_utf8 or "binary" not in values else parser.options.encoding
        self.notes = []
        if not is_utf8 and not self._encoding:
            self.notes.append(Note(source.name, "has strings, which are UTF-8 despite --encoding"))

    def parts(self, cells: Any) -> Iterator[Part]:
        """Divide a batch of any size into blocks, and long cells."""
        _check(cells)
        if str(cells.type) in OFFSET_TYPES:
            yield from self._parts(cells)
            return
        for first in range(0, len(cells), ROWS_CONVERTED):
            yield from self._parts(_plain(cells.slice(first, ROWS_CONVERTED)))

    def text_bytes(self, cells: Any) -> int:
        offsets = _buffers(_plain(cells))[1]
        return int(offsets[-1] - offsets[0])

    def _parts(self, cells: Any) -> Iterator[Part]:
        data, offsets = _buffers(cells)
        for row, end_row in row_ranges(offsets):
            start, end = int(offsets[row]), int(offsets[end_row])
            if end - start > 2 * sizes.BLOCK and not self._encoding and cells[row].is_valid:
                yield LongRecord(in_blocks(data[start:end]), lines=1)
            else:
                some = cells.slice(row, end_row - row)
                if len(data) > sizes.ROW_GROUP:  # a copy, so that a large batch can be freed
                    some = import_module("pyarrow").concat_arrays([some])
                yield Short(partial(self._read, some), end - start + ROW_OVERHEAD * len(some))

    def _read(self, cells: Any) -> list[Documents]:
        return [self.documents(cells)]

    def documents(self, cells: Any) -> Documents:
        cells, row_count, nulls = _plain(cells), len(cells), []
        rows: Sequence[int] = range(row_count)
        if cells.null_count:
            is_null = np.array(cells.is_null().to_pylist(), bool)
            cause = f"the field {self.name!r} is null, not a string"
            nulls = [Problem(row, cause) for row in np.flatnonzero(is_null).tolist()]
            cells, rows = cells.drop_null(), np.flatnonzero(~is_null).tolist()
        data, offsets = _buffers(cells)
        texts = PackedTexts(
            data[offsets[0] : offsets[-1]], (offsets - offsets[0]).astype(np.uint32)
        )
        if self._encoding:
            found = documents_of(zip(rows, texts.unpacked(), strict=True), self._decoded, 0)
        else:
            found = self._parser.checked(texts, rows, self._decoded)
        return Documents(found.texts, found.lines, sorted(nulls + found.problems), row_count)

    def _decoded(self, cell: Bytes) -> str:
        try:
            return str(cell, self._encoding or "utf-8")
        except UnicodeError:
            raise undecodable(self._encoding or "utf-8") from None


def row_ranges(offsets: NDArray[np.int64]) -> Iterator[tuple[int, int]]:
    """Divide the rows into runs of up to a block of text. A longer row stands alone."""
    row = 0
    while row < len(offsets) - 1:
        fitting = int(np.searchsorted(offsets, offsets[row] + sizes.BLOCK, "right")) - 1
        end_row = min(max(fitting, row + 1), row + MOST_ROWS)
        yield row, end_row
        row = end_row


def _check(cells: Any) -> None:
    """Validate the array: pyarrow trusts the offsets in a file, and would crash on wrong ones.

    Strings are checked as binary, since a cell that is not UTF-8 is only a bad record.
    """
    if hasattr(cells, "dictionary"):
        _check(cells.dictionary)
        cells = cells.indices
    cells.validate()
    type_ = str(cells.type)
    (cells.view(type_.replace("string", "binary")) if "string" in type_ else cells).validate(
        full=True
    )


def _plain(cells: Any) -> Any:
    """Return an array whose texts lie end to end."""
    if hasattr(cells, "dictionary"):
        cells = _plain(cells.dictionary).take(cells.indices)
    return cells if str(cells.type) in OFFSET_TYPES else cells.cast("large_binary")


def _buffers(cells: Any) -> tuple[memoryview, NDArray[np.int64]]:
    _, offsets, data = cells.buffers()
    if not len(cells):
        return memoryview(b""), np.zeros(1, np.int64)
    dtype = np.dtype(OFFSET_TYPES[str(cells.type)])
    own = np.frombuffer(offsets, dtype, len(cells) + 1, cells.offset * dtype.itemsize)
    return memoryview(data or b"").cast("B"), own.astype(np.int64)
