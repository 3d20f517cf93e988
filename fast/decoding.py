"""The half of the C engine that turns ids into text.

C takes plain ints and arrays. The reference's own code converts any other ids, and raises errors.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, Self

from ..reference.engine import Engine
from ..reference.fork_safety import lazy
from ..reference.ids import NO_SKIPS, Ids, Skips
from ..reference.pipeline import Pipeline
from ..reference.streaming import StreamDecoder, ids_to_decode
from .core import native
from .stages.decoders import CDecoder, compile_decoders
from .stages.numbering import Numbering


class CDecoding(Engine):
    _numbering: Numbering

    def decode(self, ids: Ids, refused: tuple[type, ...] = (), skips: Skips = NO_SKIPS) -> str:
        if (decoder := self._decoder) is None:
            return super().decode(ids, refused, skips)
        if decoder.takes_ids and (plain := _as_plain(ids)) is not None:
            try:
                return native.decode(decoder.handle, plain, decoder.errors, *skips)
            except LookupError:
                pass  # an unknown id, or one that is no plain int
        known = ids_to_decode(self.pipeline, ids, skips, refused)
        convert: Any = int if decoder.takes_ids else self._numbering.number_of_id.__getitem__
        try:
            return native.decode(decoder.handle, [*map(convert, known)], decoder.errors, *NO_SKIPS)
        except LookupError:
            pass  # a decoder has put in a piece that the vocabulary lacks
        return super().decode(known)

    def stream_decoder(self, prompt: Ids = (), skips: Skips = NO_SKIPS) -> StreamDecoder:
        if (decoder := self._decoder) and decoder.takes_ids and decoder.streams:
            return CStreamDecoder(self.pipeline, decoder, prompt, skips)
        warnings.warn(
            "this model's decoders have no stream in C. `push` runs in Python, many times more "
            "slowly",
            RuntimeWarning,
            stacklevel=3,
        )
        return super().stream_decoder(prompt, skips)

    @lazy
    def _decoder(self) -> CDecoder | None:
        """Made on first use, since it respells every piece."""
        return compile_decoders(self.pipeline, self._numbering)


class CStreamDecoder(StreamDecoder):
    """Its methods are C functions, so that `push` runs no Python at all."""

    push: Callable[..., str]
    flush: Callable[..., str]

    def __init__(self, pipeline: Pipeline, decoder: CDecoder, prompt: Ids, skips: Skips) -> None:
        check = partial(_checked, pipeline, skips)
        start = partial(native.new_stream, decoder.handle, decoder.errors, check, *skips)
        plain = _as_plain(prompt)
        try:
            calls = start(check(prompt) if plain is None else plain)
        except LookupError:
            calls = None
        self.push, self.flush, self._copy = calls or start(check(prompt))

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.push, twin.flush, twin._copy = self._copy()
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()


def _checked(pipeline: Pipeline, skips: Skips, ids: Ids) -> list[int]:
    return list(map(int, ids_to_decode(pipeline, ids, skips)))


def _as_plain(ids: Any) -> Any:
    """Return ids in a form that C reads without a Python step for each, if they have one."""
    if type(ids) is list:
        return ids
    if getattr(ids, "ndim", None) != 1:
        return list(ids) if type(ids) is tuple else None
    if type(ids).__module__ == "numpy" and ids.dtype.kind in "iu":
        plain = ids.astype("uint32", order="C", copy=False)
        if plain is ids or (plain == ids).all():
            return plain
    return ids.tolist() if hasattr(ids, "tolist") else None
