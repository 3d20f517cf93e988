"""Calling a C engine.

C knows pieces by number: first those that have an id, in order of id, and then any others. For
most models the number is the id. When a call fails, the model's own checks raise the error, so that
it is the reference's to the letter.
"""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from ...reference.batch import Batch
from ...reference.engines import Engine, Ids
from ...reference.engines.base import check_text
from ...reference.fork_safety import lazy
from ..core import Handle, ffi, lib, native

_encode = native.encode
_REFUSALS = TypeError, UnicodeError, IndexError


class CEngine(Engine):
    def __init__(
        self, handle: Handle, encoding: int, pieces: tuple[str, ...], ids: tuple[int, ...]
    ) -> None:
        """`pieces` and `ids` are by number. `ids` stops where the pieces without an id begin."""
        self._handle, self._encoding, self._pieces, self._ids = handle, encoding, pieces, ids
        self._numbers_are_ids = counts_up(ids)

    def _check(self, text: str) -> None:
        """Raise what the reference raises if it does not take this text."""
        check_text(text)
        text.encode()

    def _explain(self, text: str) -> None:
        """Raise what the reference raises for this text, if anything."""
        self._check(text)
        if len(self._ids) < len(self._pieces):
            for piece in self.pieces(text):
                self.model.id_of(piece)

    def _known_numbers(self, ids: Ids) -> list[int]:
        """Return the number for each id, or raise what the reference raises."""
        return [self._number_of_id[id_] for id_ in self.model.known_ids(ids)]

    @lazy
    def _number_of_id(self) -> Mapping[int, int]:
        return {id_: number for number, id_ in enumerate(self._ids)}

    def encode(self, text: str) -> list[int]:
        try:
            return _encode(self._handle, self._encoding, text, self._ids)
        except _REFUSALS as error:
            self._fail(error, [text])

    def pieces(self, text: str) -> list[str]:
        try:
            return _encode(self._handle, self._encoding, text, self._pieces)
        except _REFUSALS as error:
            self._fail(error, [text])

    def count(self, text: str) -> int:
        if len(self._ids) < len(self._pieces):
            return len(self.encode(text))  # which refuses a piece that has no id
        try:
            return _encode(self._handle, self._encoding, text, None)
        except _REFUSALS as error:
            self._fail(error, [text])

    def encode_batch(self, texts: Sequence[str], threads: int | None) -> Batch:
        import numpy as np

        texts = tuple(texts)
        offsets = np.zeros(len(texts) + 1, np.int64)
        out, ends = ffi.new("tm_ids *"), Handle(ffi.from_buffer("int64_t[]", offsets[1:]))
        threads = min(int(threads or _usable_cpus()), len(texts))
        try:
            native.encode_batch(self._handle, self._encoding, texts, threads, Handle(out), ends)
        except _REFUSALS as error:
            self._fail(error, texts)
        finally:
            items = ffi.gc(out.items, lib.tm_free)
        ids = np.frombuffer(ffi.buffer(items, 4 * out.count), np.uint32)
        if len(self._ids) < len(self._pieces) and ids.size and ids.max() >= len(self._ids):
            self._fail(IndexError(), texts)
        return Batch(ids if self._numbers_are_ids else self._id_array[ids], offsets)

    def decode(self, ids: Ids, errors: str = "replace") -> str:
        if self._numbers_are_ids and (numbers := _as_numbers(ids)) is not None:
            try:
                return self._decode(numbers, len(self._ids), errors)
            except LookupError:
                pass  # an unknown id, or one that is no plain int
        return self._decode(self._known_numbers(ids), len(self._pieces), errors)

    def _decode(self, numbers: Any, limit: int, errors: str) -> str:
        return native.decode(self._handle, numbers, limit, errors)

    @lazy
    def _id_array(self) -> Any:
        import numpy as np

        return np.array(self._ids, np.uint32)

    def _fail(self, error: Exception, texts: Sequence[str]) -> NoReturn:
        try:
            for text in texts:
                self._explain(text)
        except Exception as explained:
            raise explained from explained.__cause__  # without C's error as its context
        raise error


def counts_up(ids: tuple[int, ...]) -> bool:
    return ids == tuple(range(len(ids)))


def _as_numbers(ids: Any) -> Any:
    """Return ids in a form that C reads without a Python step for each, if they have one."""
    if type(ids) is list:
        return ids
    if getattr(ids, "ndim", None) != 1:
        return list(ids) if type(ids) is tuple else None
    if type(ids).__module__ == "numpy" and ids.dtype.kind in "iu":
        numbers = ids.astype("uint32", order="C", copy=False)
        return numbers if numbers is ids or (numbers == ids).all() else None
    return ids.tolist() if hasattr(ids, "tolist") else None


def _usable_cpus() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
