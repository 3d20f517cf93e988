"""Writing the ids and the offsets to two .npy files, a little at a time."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import sizes

IDS, OFFSETS = "ids.npy", "offsets.npy"
HEADER_BYTES = 128
SKIPPED_SHOWN = 10


@dataclass
class Tally:
    documents: int = 0
    ids: int = 0
    skipped: int = 0
    first_skipped: list[str] = field(default_factory=list)

    def add_skipped(self, count: int, problems: Sequence[str]) -> None:
        self.skipped += count
        self.first_skipped += problems[: SKIPPED_SHOWN - len(self.first_skipped)]


class GrowingArray:
    """Its header is written last, so numpy refuses a file that was not finished."""

    def __init__(self, path: Path, dtype: str) -> None:
        self.length = self._unsynced = 0
        self._dtype = np.dtype(dtype).newbyteorder("<")
        self._file = path.open("wb")
        self._file.seek(HEADER_BYTES)

    def extend(self, values: ArrayLike) -> None:
        array = np.ascontiguousarray(values, self._dtype)
        self._file.write(array.data)
        self.length += len(array)
        self._unsynced += array.nbytes
        if self._unsynced >= sizes.WRITE_BACK and hasattr(os, "posix_fadvise"):
            # This starts the disk's work without waiting, so that little is left for the last sync.
            os.posix_fadvise(self._file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            self._unsynced = 0

    def shorten(self, length: int) -> None:
        self.length = length
        self._file.seek(HEADER_BYTES + length * self._dtype.itemsize)
        self._file.truncate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        with self._file as file:
            if error_type is None:
                file.seek(0)
                header = {"descr": self._dtype.str, "fortran_order": False, "shape": (self.length,)}
                np.lib.format.write_array_header_1_0(file, header)
                assert file.tell() == HEADER_BYTES
                file.flush()
                os.fsync(file.fileno())


class Arrays:
    """Document `i` has the ids `ids[offsets[i]:offsets[i + 1]]`, as in a `Batch`."""

    def __init__(self, folder: Path, dtype: str) -> None:
        self.tally = Tally()
        with ExitStack() as stack:
            self._ids = stack.enter_context(GrowingArray(folder / IDS, dtype))
            self._offsets = stack.enter_context(GrowingArray(folder / OFFSETS, "int64"))
            self._offsets.extend([0])
            self._files = stack.pop_all()

    def add(self, ids: ArrayLike, ends: ArrayLike = ()) -> None:
        """Add ids, among which documents end at `ends`. Those after the last end stay open."""
        offsets = np.asarray(ends, np.int64) + self._ids.length
        self._ids.extend(ids)
        self._end_documents(offsets)

    def drop_open_document(self) -> None:
        self._ids.shorten(self.tally.ids)

    def add_finished(self, folder: Path) -> None:
        """Add all that another `Arrays` wrote."""
        start = self._ids.length
        for values in _read_in_blocks(folder / IDS, skip=0):
            self._ids.extend(values)
        for values in _read_in_blocks(folder / OFFSETS, skip=1):
            self._end_documents(values + start)

    def _end_documents(self, offsets: Any) -> None:
        if len(offsets):
            self._offsets.extend(offsets)
            self.tally.documents += len(offsets)
            self.tally.ids = int(offsets[-1])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._files.__exit__(*error)


def _read_in_blocks(path: Path, skip: int) -> Iterator[Any]:
    # Mapped anew for each block, since mapped pages count as the process's memory.
    for start in range(skip, len(np.load(path, mmap_mode="r")), sizes.BLOCK):
        yield np.load(path, mmap_mode="r")[start : start + sizes.BLOCK]
