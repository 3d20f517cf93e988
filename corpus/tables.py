"""Reading one column of a Parquet or an Arrow file, through pyarrow."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import accumulate, count
from typing import Any

from ..reference.fork_safety import NO_FORK, lazy
from . import formats, sizes
from .columns import Column
from .documents import Documents, Parser, Part, Short
from .inputs import Input

Reach = Callable[[int], None]
"""Is told about how far into the file the reading has come."""

READ_BYTES = 64 << 10
ROWS_A_BATCH = 4096
"""At most, since the rows of one batch may be far longer than those of its group."""
ROWS_SAMPLED, LARGEST_SAMPLING_ERROR = 16, 8
SUSPECT_ROW_BYTES = 256
"""Rows that the file says are smaller may be repeats of a long text, which is stored once."""


class ParquetTable:
    def __init__(self, source: Input, parser: Parser, file: Any) -> None:
        self._source = source
        # Without the first two options, all of a row group's bytes would be held at once.
        self._open = partial(
            _imported("pyarrow.parquet").ParquetFile,
            pre_buffer=False,
            buffer_size=READ_BYTES,
            page_checksum_verification=True,
        )
        self._file = self._open(file)
        self._metadata = metadata = self._file.metadata
        self.column = Column(source, self._file.schema_arrow, parser)
        groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
        self._rows = [group.num_rows for group in groups]
        # Of all columns: asked about one in a damaged footer, pyarrow aborts the process.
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
        """Of each group: what the file says, unless a few of its rows are far larger."""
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
        with _opened(self._source) as file:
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
            raise _damaged(self._source, f"{rows_read:,} of {rows:,} rows can be read")

    def _offset_of_row(self, row: int) -> int:
        return (self._source.size or 0) * row // max(self._rows_before[-1], 1)


class ArrowTable:
    """A file, which is also called Feather, or a stream, as Hugging Face datasets saves it."""

    def __init__(self, source: Input, parser: Parser, file: Any) -> None:
        ipc = _imported("pyarrow.ipc")
        self._source, self._file = source, file
        self._is_stream = file.read(len(b"ARROW1")) != b"ARROW1"
        open_ = ipc.open_stream if self._is_stream else ipc.open_file
        file.seek(0)
        schema = open_(file).schema
        self.column = Column(source, schema, parser)
        only = [schema.get_field_index(self.column.name)]
        file.seek(0)
        self._reader = open_(
            file, options=ipc.IpcReadOptions(use_threads=False, included_fields=only)
        )

    def parts(self, reach: Reach) -> Iterator[Part]:
        for number in count():
            if (batch := self._batch(number, reach)) is None:
                return
            yield from self.column.parts(batch.column(0))
            del batch  # which may be large, before the next is read

    def _batch(self, number: int, reach: Reach) -> Any:
        """Return the next one, or None at the end."""
        size = self._source.stop
        if not self._is_stream:
            if number == (batches := self._reader.num_record_batches):
                return None
            reach(size * number // batches)
            return self._reader.get_batch(number)
        reach(self._file.tell())
        if (batch := next(self._reader, None)) is None and self._file.tell() < size:
            raise _damaged(self._source, "more follows the end of its stream")
        return batch


@contextmanager
def open_table(source: Input, parser: Parser) -> Iterator[ParquetTable | ArrowTable]:
    if parser.options.field is None:
        raise ValueError(f"{source.name} is {source.format.name}; name its column with --field")
    with _opened(source) as file:
        yield (ParquetTable if source.format == formats.PARQUET else ArrowTable)(
            source, parser, file
        )


@contextmanager
def _opened(source: Input) -> Iterator[Any]:
    """Not mapped: that would count as memory, and crash if the file shrank."""
    pyarrow = _imported("pyarrow")
    assert source.path
    name = os.fsencode(source.path)  # pyarrow takes a `str` only if it is valid Unicode
    try:
        with pyarrow.OSFile(name) as file:
            yield file
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None):
            raise
        raise _damaged(source, " ".join(str(error).split())) from None


def _damaged(source: Input, why: str) -> ValueError:
    return ValueError(f"{source.name} is a cut-off or damaged {source.format.name} file: {why}")


def _imported(module: str) -> Any:
    try:
        with NO_FORK:
            return import_module(module)
    except ImportError as error:
        need = "Parquet and Arrow files need pyarrow; install tokenmirror's extra `parquet`"
        raise ImportError(need) from error
