"""Decoding one id at a time, as a model produces them."""

from typing import Any

from .ids import ids_among
from .pipeline import Pipeline
from .pipeline.decoders import Chain


class StreamDecoder:
    """Made by `Tokenizer.stream_decoder`. All that it returns, joined, is `decode(ids)`."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._stream = Chain(pipeline.decoders)

    def push(self, id: int | Any) -> str:
        """Return the characters that this id makes certain. An unknown id changes nothing."""
        [known] = ids_among(self._pipeline.piece_of, [id], refused=(bool,))
        return self._stream.push(self._pipeline.fragment_of(known))

    def flush(self) -> str:
        """End the text, and return what was still waiting. The next id starts a new text."""
        stream, self._stream = self._stream, Chain(self._pipeline.decoders)
        return stream.flush()
