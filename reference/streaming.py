"""Decoding one id at a time, as a model produces them. Each engine's model has a `Stream`."""

from functools import singledispatch
from typing import Any, Protocol

from .algorithms.join_pieces import Joiner
from .algorithms.normalize import Normalizer
from .algorithms.utf8_stream import Utf8Stream
from .engines import EngineModel
from .engines.byte_bpe import ByteBpeModel
from .engines.cpm import CpmEngine, CpmModel
from .engines.hf import HfModel
from .engines.sentencepiece import SentencePieceModel


class StreamDecoder:
    """Made by `Tokenizer.stream_decoder`. All that it returns, joined, is `decode(ids)`."""

    def __init__(self, model: EngineModel) -> None:
        self._model = model
        self._stream = new_stream(model)

    def push(self, id: int | Any) -> str:
        """Return the characters that this id makes certain. An unknown id changes nothing."""
        [known] = self._model.known_ids([id])
        return self._stream.push(known)

    def flush(self) -> str:
        """End the text, and return what was still waiting. The next id starts a new text."""
        stream, self._stream = self._stream, new_stream(self._model)
        return stream.flush()


class Stream(Protocol):
    def push(self, id_: int) -> str: ...

    def flush(self) -> str:
        return ""


@singledispatch
def new_stream(model: EngineModel) -> Stream:
    raise NotImplementedError(type(model))


@new_stream.register(ByteBpeModel)
class ByteBpeStream(Stream):
    def __init__(self, model: ByteBpeModel) -> None:
        self._model, self._bytes = model, Utf8Stream("replace")

    def push(self, id_: int) -> str:
        return self._bytes.push(self._model.bytes_of(self._model.piece_of[id_]))

    def flush(self) -> str:
        return self._bytes.flush()


@new_stream.register(CpmModel)
class CpmStream(Stream):
    """Whether a space comes back depends on two neighbours only, so decode each pair."""

    def __init__(self, model: CpmModel) -> None:
        self._decode = CpmEngine(model).decode
        self._previous: list[int] = []

    def push(self, id_: int) -> str:
        text = self._decode([*self._previous, id_]).removeprefix(self._decode(self._previous))
        self._previous = [id_]
        return text


@new_stream.register(HfModel)
class HfStream(Stream):
    def __init__(self, model: HfModel) -> None:
        self._model = model
        self._parts = Joiner(model.decoder) if model.decoder else Utf8Stream("replace")

    def push(self, id_: int) -> str:
        if isinstance(self._parts, Joiner):
            return self._parts.push(self._model.printed_piece(id_))
        return self._parts.push(self._model.bytes_of(id_))

    def flush(self) -> str:
        return self._parts.flush()


@new_stream.register(SentencePieceModel)
class SentencePieceStream(Stream):
    def __init__(self, model: SentencePieceModel) -> None:
        self._model, self._detokenizer = model, model.detokenizer()
        self._rules = RuleStream(model.denormalizer) if model.denormalizer else None

    def push(self, id_: int) -> str:
        text = self._detokenizer.push(self._model.printable(id_))
        return self._rules.push(text) if self._rules else text

    def flush(self) -> str:
        text = self._detokenizer.flush()
        return self._rules.push(text) + self._rules.flush() if self._rules else text


class RuleStream:
    """Runs a denormalizer. Text waits while a longer rule could still start with it."""

    def __init__(self, normalizer: Normalizer) -> None:
        self._normalizer = normalizer
        # No trainer sets these, and they look at the whole text, so with one all of it waits.
        self._is_local = not (normalizer.add_space or normalizer.collapse_spaces)
        self._waiting = bytearray()

    def push(self, text: str) -> str:
        self._waiting += text.encode()
        rules = self._normalizer.rules
        if not (rules and self._is_local):
            return ""
        waiting, certain = bytes(self._waiting), 0
        for part in self._normalizer.mapped(waiting):
            if rules.starts_longer_rule(waiting[certain:]):
                break
            certain = part.end
        del self._waiting[:certain]
        return self._normalizer.normalize(waiting[:certain])

    def flush(self) -> str:
        return self._normalizer.normalize(bytes(self._waiting))
