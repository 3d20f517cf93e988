"""Reading one column of a Parquet file, through pyarrow."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import Any

from ..reference.fork_safety import lazy
from . import sizes
from .columns import Column
from .documents import Documents, Parser, Part, Short
from .inputs import Input
from .table_files import Reach, damaged, imported, opened

READ_BYTES = 64 << 10
ROWS_A_BATCH = 4096
"""The most rows that are read at once, since some may be far longer than their group's average."""
ROWS_SAMPLED, LARGEST_SAMPLING_ERROR = 16, 8
"""A sample of rows overrules the file's own sizes only if it is that many times larger."""
SUSPECT_ROW_BYTES = 256
"""Rows that the file says are smaller may be repeats of a long text, which is stored once."""


class ParquetTable:
    def __init__(self, source: Input, parser: Parser, file: Any) -> None:
        self._source = source
        # Without the first two options, all of a row group's bytes would be held at once.
        self._open = partial(
            imported("pyarrow.parquet").ParquetFile,
            pre_buffer=False,
            buffer_size=READ_BYTES,
            page_checksum_verification=True,
        )
        self._file = self._open(file)
        self._metadata = metadata = self._file.metadata
        self.column = Column(source, self._file.schema_arrow, parser)
        self.notes = self.column.notes
        groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
        self._rows = [group.num_rows for group in groups]
        # These count all columns. Asking for one column's size aborts if the footer is damaged.
        self._stored = [group.total_byte_size for group in groups]
        self._rows_before = list(accumulate(self._rows, initial=0))
        self.groups = source.row_groups or range(len(groups))

    def offset_of(self, group: int) -> int:
        """Where the group would start if all rows had the same size."""
        return self._offset_of_row(self._rows_before[group])

    def is_small(self, group: int) -> bool:
        return self._sizes[group] <= sizes.ROW_GROUP

    @lazy
    def _sizes(self) -> list[int]:
        """Each group's bytes of text: what the file says, unless a sample shows far more."""
        if sum(self._stored) >= SUSPECT_ROW_BYTES * self._rows_before[-1]:
            return self._stored
        first = self._file.iter_batches(
            ROWS_SAMPLED, self.groups, [self.column.name], use_threads=False
        )
        sample = next(first, None)
        row = self.column.text_bytes(sample.column(0)) // len(sample) if sample else 0
        return [
            rows * row if rows * row > LARGEST_SAMPLING_ERROR * stored else max(stored, rows)
            for rows, stored in zip(self._rows, self._stored, strict=True)
        ]

    def parts(self, reach: Reach) -> Iterator[Part]:
        """Small row groups are left for the threads to read. A large one is read here."""
        held: list[int] = []
        size = 0
        for group in self.groups:
            if self.is_small(group):
                held.append(group)
                size += self._sizes[group] + sizes.FILE_OVERHEAD
                reach(self.offset_of(group + 1))
            if held and (size >= sizes.BLOCK or held[-1] != group or group == self.groups[-1]):
                yield Short(partial(self._read, held), size)
                held, size = [], 0
            if not self.is_small(group):
                row = self._rows_before[group]
                for cells in self._batches(self._file, [group]):
                    reach(self._offset_of_row(row := row + len(cells)))
                    yield from self.column.parts(cells)

    def _read(self, groups: list[int]) -> Iterator[Documents]:
        """Run on any thread, with a reader of its own."""
        with opened(self._source) as file:
            for cells in self._batches(self._open(file, metadata=self._metadata), groups):
                yield self.column.documents(cells)

    def _batches(self, file: Any, groups: list[int]) -> Iterator[Any]:
        rows, size = (sum(each[group] for group in groups) for each in (self._rows, self._sizes))
        rows_a_batch = min(sizes.BLOCK * rows // (size + 1) + 1, ROWS_A_BATCH)
        name, rows_read = self.column.name, 0
        for batch in file.iter_batches(rows_a_batch, groups, [name], use_threads=False):
            rows_read += len(batch)
            yield batch.column(name)
        if rows_read != rows:
            raise damaged(self._source, f"{rows_read:,} of {rows:,} rows can be read")

    def _offset_of_row(self, row: int) -> int:
        return (self._source.size or 0) * row // max(self._rows_before[-1], 1)
