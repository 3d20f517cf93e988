"""Writing ids, and where each document ends, a little at a time, in either output format.

Headers are written last, so a reader refuses files that were not finished.
"""

import os
import struct
import sys
from abc import ABC, abstractmethod
from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import sizes


class GrowingArray:
    """A file of numbers, after room for a header."""

    def __init__(self, path: Path, dtype: str, header_bytes: int) -> None:
        self.length = self._unsynced = 0
        self.dtype, self._header_bytes = np.dtype(dtype).newbyteorder("<"), header_bytes
        self.file = path.open("w+b")
        self.file.seek(header_bytes)

    def extend(self, values: ArrayLike) -> None:
        array = np.ascontiguousarray(values, self.dtype)
        self.file.write(array.data)
        self.length += len(array)
        self._unsynced += array.nbytes
        if self._unsynced >= sizes.WRITE_BACK and sys.platform == "linux":
            # This starts the disk's work without waiting, so that little is left for the last sync.
            os.posix_fadvise(self.file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            self._unsynced = 0

    def seek(self, index: int) -> None:
        self.file.seek(self._header_bytes + index * self.dtype.itemsize)

    def shorten(self, length: int) -> None:
        self.length = length
        self.seek(length)
        self.file.truncate()


class Writer(ABC):
    """Has a file of all the ids, and an index that parts them into documents."""

    NAMES: ClassVar[tuple[str, str]]
    HEADER_BYTES: ClassVar[tuple[int, int]]
    INDEX_DTYPE: ClassVar[str]
    WIDE: ClassVar[str]
    """The type for ids that need more than 16 bits."""

    def __init__(self, folder: Path, dtype: str) -> None:
        self.id_count = 0
        """In the documents that have ended."""
        with ExitStack() as stack:
            self._ids = GrowingArray(folder / self.NAMES[0], dtype, self.HEADER_BYTES[0])
            stack.enter_context(self._ids.file)
            self._index = GrowingArray(
                folder / self.NAMES[1], self.INDEX_DTYPE, self.HEADER_BYTES[1]
            )
            stack.enter_context(self._index.file)
            self._files = stack.pop_all()

    def add(self, ids: ArrayLike, ends: NDArray[np.int64]) -> None:
        """Add ids, among which documents end at `ends`. Those after the last end stay open."""
        offsets = ends + self._ids.length
        self._ids.extend(ids)
        if len(offsets):
            self._end_documents(offsets)
            self.id_count = int(offsets[-1])

    def drop_open_document(self) -> None:
        if self._ids.length > self.id_count:
            self._ids.shorten(self.id_count)

    def finish(self) -> None:
        self._complete()
        for array in self._ids, self._index:
            array.file.flush()
            os.fsync(array.file.fileno())

    @abstractmethod
    def _end_documents(self, offsets: NDArray[np.int64]) -> None: ...

    @abstractmethod
    def _complete(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._files.__exit__(*error)


class NpyWriter(Writer):
    """Document `i` has the ids `ids[offsets[i]:offsets[i + 1]]`, as in a `Batch`."""

    NAMES, HEADER_BYTES = ("ids.npy", "offsets.npy"), (128, 128)
    INDEX_DTYPE, WIDE = "int64", "uint32"

    def __init__(self, folder: Path, dtype: str) -> None:
        super().__init__(folder, dtype)
        self._index.extend([0])

    def _end_documents(self, offsets: NDArray[np.int64]) -> None:
        self._index.extend(offsets)

    def _complete(self) -> None:
        for array in self._ids, self._index:
            array.file.seek(0)
            header = {"descr": array.dtype.str, "fortran_order": False, "shape": (array.length,)}
            np.lib.format.write_array_header_1_0(array.file, header)
            assert array.file.tell() == self.HEADER_BYTES[0]


class MegatronWriter(Writer):
    """The files of Megatron's `IndexedDataset`, with each document as one of its sequences.

    The index has a header, each sequence's length, each one's byte offset in the file of ids, and
    the number of sequences before each document and after the last.
    """

    HEADER = struct.Struct("<9sQBQQ")
    MAGIC, VERSION = b"MMIDIDX\0\0", 1
    DTYPE_CODES: ClassVar = {"int32": 4, "uint16": 8}  # it has none for uint32
    MOST_IDS = 2**31 - 1

    NAMES, HEADER_BYTES = ("bin", "idx"), (0, HEADER.size)
    INDEX_DTYPE = WIDE = "int32"

    def add(self, ids: ArrayLike, ends: NDArray[np.int64]) -> None:
        super().add(ids, ends)
        self._check(self._ids.length - self.id_count)  # long before such a document ends

    def _end_documents(self, offsets: NDArray[np.int64]) -> None:
        lengths = offsets - self.id_count
        lengths[1:] = offsets[1:] - offsets[:-1]
        self._check(lengths.max())
        self._index.extend(lengths)

    def _check(self, length: int) -> None:
        if length > self.MOST_IDS:
            raise ValueError(
                f"a document has over {self.MOST_IDS:,} ids, which Megatron's index cannot hold; "
                "divide it into documents, as with --lines or --separator"
            )

    def _complete(self) -> None:
        file, count, ids_before = self._index.file, self._index.length, 0
        for first in range(0, count, sizes.BLOCK):
            self._index.seek(first)
            lengths = np.frombuffer(file.read(4 * min(sizes.BLOCK, count - first)), "<i4")
            ends = ids_before + np.cumsum(lengths, dtype=np.int64)
            file.seek(0, os.SEEK_END)
            file.write(((ends - lengths) * self._ids.dtype.itemsize).astype("<i8").data)
            ids_before = int(ends[-1])
        for first in range(0, count + 1, sizes.BLOCK):
            file.write(np.arange(first, min(first + sizes.BLOCK, count + 1), dtype="<i8").data)
        code = self.DTYPE_CODES[self._ids.dtype.name]
        file.seek(0)
        file.write(self.HEADER.pack(self.MAGIC, self.VERSION, code, count, count + 1))


WRITERS: dict[str, type[Writer]] = {"npy": NpyWriter, "megatron": MegatronWriter}
