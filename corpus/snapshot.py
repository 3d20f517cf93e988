"""Telling whether a file has changed during a run, and whether it has only grown."""

import os
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, Self

SAMPLES, SAMPLE_BYTES = 8, 8192


@dataclass(frozen=True)
class Snapshot:
    size: int
    modified: int
    # A shard is named by the `repr`, and must be found again after a mere `chmod`.
    status_changed: int = field(repr=False)
    samples: int = field(repr=False)

    @classmethod
    def of(cls, file: BinaryIO) -> Self:
        status = os.fstat(file.fileno())
        samples = _checksum_of_samples(file, status.st_size)
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns, samples)

    def has_grown(self, path: Path, name: str) -> bool:
        """Raise if the file has changed in any other way."""
        try:
            now = path.stat()
        except FileNotFoundError:
            raise changed(name, "was removed") from None
        same_size, same_time = now.st_size == self.size, now.st_mtime_ns == self.modified
        if same_size and same_time and now.st_ctime_ns == self.status_changed:
            return False
        if now.st_size < self.size:
            raise changed(name, f"shrank from {self.size:,} to {now.st_size:,} bytes")
        if (same_size and not same_time) or not self.starts(path):
            raise changed(name, "was rewritten")
        return not same_size

    def starts(self, path: Path) -> bool:
        """Whether the file starts with the bytes that it held, as far as samples can tell."""
        with path.open("rb", buffering=0) as file:
            return _checksum_of_samples(file, self.size) == self.samples


def changed(name: str, how: str) -> ValueError:
    return ValueError(f"{name} {how} while it was read; run again when it has stopped changing")


def _checksum_of_samples(file: BinaryIO, size: int) -> int:
    """The samples take in both ends of the first `size` bytes, and all of a small file."""
    if size <= SAMPLES * SAMPLE_BYTES:
        file.seek(0)
        return zlib.crc32(file.read(size))
    checksum = 0
    for sample in range(SAMPLES):
        file.seek((size - SAMPLE_BYTES) * sample // (SAMPLES - 1))
        checksum = zlib.crc32(file.read(SAMPLE_BYTES), checksum)
    return checksum
