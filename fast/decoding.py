"""The half of the C engine that turns ids into text.

C takes plain ints and arrays. The reference's own code converts any other ids, and raises errors.
"""

from copy import copy
from typing import Any

from ..reference.engine import Engine
from ..reference.fork_safety import lazy
from ..reference.ids import NO_SKIPS, Ids, Skips, UnknownIdError
from ..reference.pipeline import Pipeline
from ..reference.pipeline.decoders import RestoreSpaces
from ..reference.streaming import StreamDecoder, ids_to_decode
from .core import native
from .stages.decoders import CDecoder, compile_decoders
from .stages.numbering import Numbering

_push = native.push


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

    def stream_decoder(
        self, prompt: Ids = (), skips: Skips = NO_SKIPS, tokenizer: object = None
    ) -> StreamDecoder:
        # Only a mirror's pipeline has ids that C cannot take, or refuses broken UTF-8.
        if (decoder := self._decoder) and decoder.takes_ids and decoder.errors != "strict":
            return CStreamDecoder(self.pipeline, decoder, prompt, skips, tokenizer)
        return super().stream_decoder(prompt, skips, tokenizer)

    @lazy
    def _decoder(self) -> CDecoder | None:
        """Made on first use, since it respells every piece."""
        return compile_decoders(self.pipeline, self._numbering)


class CStreamDecoder(StreamDecoder):
    def __init__(
        self, pipeline: Pipeline, decoder: CDecoder, prompt: Ids, skips: Skips, tokenizer: object
    ) -> None:
        self._pipeline, self._skips, self._tokenizer = pipeline, skips, tokenizer
        plain = copy(_as_plain(prompt))  # the caller may go on to change its own list
        if plain is not None and self._start(decoder, plain):
            return
        if not self._start(decoder, self._checked(prompt)):
            raise self._missing_space()

    def _start(self, decoder: CDecoder, prompt: Ids) -> bool:
        """Return whether C takes the prompt."""
        try:
            self._in_c = native.new_stream(decoder.handle, prompt, decoder.errors, *self._skips)
        except LookupError:
            return False
        self._prompt = prompt
        return True

    def push(self, id: int | Any) -> str:
        if (text := _push(self._in_c, id)) is not None:
            return text
        if (known := self._checked_id(id)) is None:
            return ""
        if (text := _push(self._in_c, known)) is not None:
            return text
        raise self._missing_space()

    def _missing_space(self) -> UnknownIdError:
        """C refuses a known id only where it would put in a space that the vocabulary lacks."""
        [stage] = (each for each in self._pipeline.decoders if isinstance(each, RestoreSpaces))
        return UnknownIdError(stage.space_id)

    def flush(self) -> str:
        self._prompt = ()
        return native.flush(self._in_c)

    def _copied_state(self) -> dict[str, Any]:
        return {"_in_c": native.copy_stream(self._in_c)}

    def _pushed_ids(self) -> list[int]:
        return memoryview(native.pushed_ids(self._in_c)).cast("I").tolist()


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
