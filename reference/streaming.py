"""Decoding one id at a time, as a model produces them."""

from typing import Any

from .ids import NO_SKIPS, Ids, Skips, ids_among
from .pipeline import Pipeline
from .pipeline.decoders import Chain


class StreamDecoder:
    """Made by `Tokenizer.stream_decoder`. All that it returns, joined, is `decode(ids)`.

    After a prompt, it is `decode(prompt + ids)` less the characters that the prompt has finished.
    """

    def __init__(self, pipeline: Pipeline, prompt: Ids = (), skips: Skips = NO_SKIPS) -> None:
        self._pipeline, self._skips = pipeline, skips
        self._stream, trial = Chain(pipeline.decoders), Chain(pipeline.decoders)
        ids = ids_to_decode(pipeline, prompt, skips)
        for fragment in map(pipeline.fragment_of, ids):
            self._stream.push(fragment)
            trial.push(fragment)
        # The end of the prompt may still wait in the decoders, and must not come out as new text.
        self._waiting_of_prompt = len(trial.flush(broken_off=True)) if ids else 0

    def push(self, id: int | Any) -> str:
        """Return the characters that this id makes certain. An unknown id changes nothing."""
        fragments = map(
            self._pipeline.fragment_of, ids_to_decode(self._pipeline, [id], self._skips)
        )
        return self._after_prompt("".join(map(self._stream.push, fragments)))

    def flush(self) -> str:
        """End the text, and return what was still waiting. The next id starts a new text."""
        stream, self._stream = self._stream, Chain(self._pipeline.decoders)
        text = self._after_prompt(stream.flush())
        self._waiting_of_prompt = 0
        return text

    def _after_prompt(self, text: str) -> str:
        dropped = min(self._waiting_of_prompt, len(text))
        self._waiting_of_prompt -= dropped
        return text[dropped:]


def ids_to_decode(
    pipeline: Pipeline, ids: Ids, skips: Skips, refused: tuple[type, ...] = (bool,)
) -> list[int]:
    """Check the ids, and leave out those that are skipped. `refused` is as in `ids_among`."""
    known = ids_among(pipeline.piece_of, ids, refused, skips_unknown=skips.unknown)
    return [id_ for id_ in known if id_ not in pipeline.special_ids] if skips.special else known
