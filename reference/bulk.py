"""The calls with which an engine may take a corpus as bytes, with no object for each document.

Only `fast` has them. Without them, corpus/ does the same work in Python.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Bytes = bytes | memoryview


class PackedTexts(NamedTuple):
    """UTF-8 texts end to end, as Arrow keeps them."""

    data: Bytes
    offsets: NDArray[np.uint32]
    """Of each text's start, and of the last one's end."""

    @classmethod
    def of_one(cls, text: Bytes) -> "PackedTexts":
        return cls(text, np.array([0, len(text)], np.uint32))

    def unpacked(self) -> list[Bytes]:
        offsets = self.offsets.tolist()
        return [self.data[start:end] for start, end in pairwise(offsets)]


class Scan(NamedTuple):
    """What a block of records holds. A line is counted from 0, where the block starts."""

    texts: PackedTexts
    lines: Sequence[int]
    """On which each text's record starts."""
    left_out: list[tuple[int, Bytes]]
    """The records that are bad or unusual, each after its line."""
    line_count: int


class Scanner(Protocol):
    def scan(self, block: Bytes, separator: bytes, field: bytes | None) -> Scan:
        """Part the block into records. Given a field, each is a JSON object."""

    def are_utf8(self, texts: PackedTexts) -> bool: ...


class Bulk(Scanner, Protocol):
    def encode(
        self,
        texts: PackedTexts,
        dtype: str,
        parse_special: bool,
        before: Sequence[int],
        after: Sequence[int],
    ) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """Return all the ids, with `before` and `after` around each text's, and where each ends.

        A text that the model refuses is a LookupError or a ValueError, which may not say why.
        """
