"""Reading one column of an Arrow file, through pyarrow."""

import struct
from collections.abc import Iterator
from itertools import count
from typing import Any

from . import sizes
from .arrow_layout import CONTINUATION, BatchLayout, ColumnLayout
from .columns import OFFSET_TYPES, Column
from .documents import Parser, Part
from .inputs import Input
from .large_batches import in_small_arrays
from .mismatches import Note
from .table_files import Reach, damaged, imported

END_OF_STREAM = CONTINUATION + bytes(4)


class ArrowTable:
    """A file, which is also called Feather, or a stream, as Hugging Face datasets saves it."""

    def __init__(self, source: Input, parser: Parser, file: Any) -> None:
        ipc = imported("pyarrow.ipc")
        self._source, self._file = source, file
        self._is_stream = file.read(len(b"ARROW1")) != b"ARROW1"
        open_ = ipc.open_stream if self._is_stream else ipc.open_file
        file.seek(0)
        schema = open_(file).schema
        self.column = Column(source, schema, parser)
        self.notes = self.column.notes + self._check_end()
        index = schema.get_field_index(self.column.name)
        self._offset_type = OFFSET_TYPES.get(str(schema.types[index]), "")
        self._layout = ColumnLayout(file, schema, index, is_stream=self._is_stream)
        self._is_read_in_parts = self._has_large_batch()
        file.seek(0)
        options = ipc.IpcReadOptions(use_threads=False, included_fields=[index])
        self._reader = open_(file, options=options)

    def parts(self, reach: Reach) -> Iterator[Part]:
        return self._of_large_batches(reach) if self._is_read_in_parts else self._of_batches(reach)

    def _check_end(self) -> list[Note]:
        """A stream may leave out its end mark, but then a cut between batches cannot be seen."""
        self._file.seek(self._source.stop - len(END_OF_STREAM))
        if not self._is_stream or self._file.read(len(END_OF_STREAM)) == END_OF_STREAM:
            return []
        return [Note(self._source.name, "lacks the end mark of an Arrow stream; is it cut off?")]

    def _has_large_batch(self) -> bool:
        """Headers that make no sense are left to pyarrow, which reads them or says why not."""
        if not self._offset_type:
            return False
        try:
            return max(map(_memory_for, self._layout.batches()), default=0) > sizes.RECORD_BATCH
        except (LookupError, ValueError, struct.error):
            return False

    def _of_large_batches(self, reach: Reach) -> Iterator[Part]:
        for batch in self._layout.batches():
            row = 0
            for cells in in_small_arrays(self._file, batch, self._offset_type):
                row += len(cells)
                reach(batch.data.start + batch.data.stored_size * row // batch.rows)
                yield from self.column.parts(cells)

    def _of_batches(self, reach: Reach) -> Iterator[Part]:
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
            raise damaged(self._source, "more follows the end of its stream")
        return batch


def _memory_for(batch: BatchLayout) -> int:
    return max(batch.size, batch.offsets.size + batch.data.size)
