"""Finding where a column of strings lies in an Arrow file, without reading it.

pyarrow reads a record batch only whole, and does not say where its parts are. That is in the
batch's header, a FlatBuffer. The field numbers below are those of Arrow's Message.fbs and File.fbs.
"""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

CONTINUATION = b"\xff" * 4
"""Stands before the length of each message, except in files from before Arrow 0.15."""
FILE_TRAILER = struct.Struct("<I6s")
"""The footer's length, and the signature."""
IS_RECORD_BATCH, OTHER_MESSAGES = 3, (1, 2)  # the others are the schema and a dictionary
CODECS = ("lz4", "zstd")
WITHOUT_VALIDITY = ("null", "sparse_union", "dense_union", "run_end_encoded")
"""Types for which pyarrow counts a validity buffer, although a file has none."""

# The fields of a footer, a message, a batch's header and its compression
FOOTER_BATCHES = 3
HEADER_TYPE, HEADER, BODY_LENGTH = 1, 2, 3
ROWS, ARRAYS, BUFFERS, COMPRESSION, VIEW_BUFFER_COUNTS = range(5)
CODEC = 0


class Buffer(NamedTuple):
    start: int
    """In the file."""
    stored_size: int
    size: int
    codec: str | None = None


class BatchLayout(NamedTuple):
    rows: int
    size: int
    """Of all columns, as stored."""
    validity: Buffer | None
    """A bit for each row, which is 0 for a null. None if there are no nulls."""
    offsets: Buffer
    data: Buffer


class FlatTable:
    """A table in a FlatBuffer, which has a list of where its fields are. Any may be absent."""

    def __init__(self, data: bytes, pointer: int = 0) -> None:
        self._data = data
        self._at = pointer + self._read("I", pointer)

    def number(self, field: int, form: str) -> int:
        return self._read(form, at) if (at := self._place_of(field)) else 0

    def table(self, field: int) -> "FlatTable | None":
        return FlatTable(self._data, at) if (at := self._place_of(field)) else None

    def vector(self, field: int, form: str) -> list[tuple[int, ...]]:
        if not (at := self._place_of(field)):
            return []
        at += self._read("I", at)
        end = at + 4 + self._read("I", at) * struct.calcsize(f"<{form}")
        return list(struct.iter_unpack(f"<{form}", self._data[at + 4 : end]))

    def _place_of(self, field: int) -> int | None:
        places, entry = self._at - self._read("i", self._at), 4 + 2 * field
        offset = self._read("H", places + entry) if entry < self._read("H", places) else 0
        return self._at + offset if offset else None

    def _read(self, form: str, at: int) -> int:
        return int(struct.unpack_from(f"<{form}", self._data, at)[0])


class ColumnLayout:
    def __init__(self, file: Any, schema: Any, index: int, *, is_stream: bool) -> None:
        self._file, self._is_stream = file, is_stream
        # A header lists the arrays of all columns, nested ones too, and then all their buffers.
        self._types = [each for field in schema for each in _flattened(field.type)]
        self._array = sum(1 for type_ in schema.types[:index] for _ in _flattened(type_))

    def batches(self) -> Iterator[BatchLayout]:
        """A header that makes no sense is a LookupError, a ValueError or a struct.error."""
        for message, body in self._in_stream() if self._is_stream else self._in_file():
            if not (header := message.table(HEADER)):
                raise ValueError("a message has no header")
            if message.number(HEADER_TYPE, "B") == IS_RECORD_BATCH:
                yield self._layout(header, body, message.number(BODY_LENGTH, "Q"))
            elif not self._is_stream or message.number(HEADER_TYPE, "B") not in OTHER_MESSAGES:
                raise ValueError("a message is of an unknown type")

    def _in_stream(self) -> Iterator[tuple[FlatTable, int]]:
        at = 0
        while at != self._file.size():
            header, body = self._message_at(at)
            if not header:  # the mark that ends a stream
                if body < self._file.size():
                    raise ValueError("more follows the end of the stream")
                return
            yield (message := FlatTable(header)), body
            at = body + message.number(BODY_LENGTH, "Q")

    def _in_file(self) -> Iterator[tuple[FlatTable, int]]:
        end = self._file.size() - FILE_TRAILER.size
        length, _ = FILE_TRAILER.unpack(self._read(end, FILE_TRAILER.size))
        footer = FlatTable(self._read(end - length, length))
        for start, header_length, _ in footer.vector(FOOTER_BATCHES, "QI4xQ"):
            yield FlatTable(self._message_at(start)[0]), start + header_length

    def _message_at(self, at: int) -> tuple[bytes, int]:
        """Return its header, and where its body starts."""
        at += 4 * (self._read(at, 4) == CONTINUATION)
        length = int.from_bytes(self._read(at, 4), "little")
        return self._read(at + 4, length), at + 4 + length

    def _layout(self, header: FlatTable, body: int, size: int) -> BatchLayout:
        arrays, buffers = header.vector(ARRAYS, "QQ"), header.vector(BUFFERS, "QQ")
        of_views = [count for (count,) in header.vector(VIEW_BUFFER_COUNTS, "Q")]
        counts = [_buffer_count(type_, of_views) for type_ in self._types]
        rows, nulls = arrays[self._array]
        fits = len(counts) == len(arrays) and sum(counts) == len(buffers)
        if not fits or rows != header.number(ROWS, "Q"):
            raise ValueError("the header does not fit the schema")
        codec = CODECS[found.number(CODEC, "B")] if (found := header.table(COMPRESSION)) else None
        own = buffers[sum(counts[: self._array]) :][:3]
        if any(start + length > size for start, length in own) or body + size > self._file.size():
            raise ValueError("a buffer lies outside its batch")
        validity, offsets, data = (self._buffer(body + at, length, codec) for at, length in own)
        return BatchLayout(rows, size, validity if nulls else None, offsets, data)

    def _buffer(self, start: int, length: int, codec: str | None) -> Buffer:
        if not (codec and length):
            return Buffer(start, length, length)
        # In a compressed batch, each starts with its true size, or -1 if it was left as it is.
        size = int.from_bytes(self._read(start, 8), "little", signed=True)
        start, length = start + 8, max(length - 8, 0)
        return Buffer(start, length, length) if size < 0 else Buffer(start, length, size, codec)

    def _read(self, start: int, length: int) -> bytes:
        if not 0 <= start <= self._file.size() - length:
            raise ValueError("a header lies outside the file")
        return bytes(self._file.read_at(length, start))


def _flattened(type_: Any) -> Iterator[Any]:
    yield (type_ := getattr(type_, "storage_type", type_))
    for number in range(type_.num_fields):
        yield from _flattened(type_.field(number).type)


def _buffer_count(type_: Any, of_views: list[int]) -> int:
    """Each array of views takes the next of `of_views`, which counts its buffers of text."""
    name = str(type_).partition("<")[0]
    if name in ("string_view", "binary_view"):
        return int(type_.num_buffers) + of_views.pop(0)
    return int(type_.num_buffers) - (name in WITHOUT_VALIDITY)
