"""Decoding one id at a time, as a model produces them."""

from copy import deepcopy
from typing import Any, Self

from .ids import NO_SKIPS, Ids, Skips, id_list, ids_among
from .pipeline import Pipeline
from .pipeline.decoders import Chain
from .storage.pickling import check_stamp, stamped


class StreamDecoder:
    """Made by `Tokenizer.stream_decoder`. All that it returns, joined, is `decode(ids)`.

    After a prompt, it is `decode(prompt + ids)` less the characters that the prompt has finished.
    A copy, or a pickle, goes on by itself from the same place.
    """

    def __init__(
        self, pipeline: Pipeline, prompt: Ids = (), skips: Skips = NO_SKIPS, tokenizer: Any = None
    ) -> None:
        self._pipeline, self._skips, self._tokenizer = pipeline, skips, tokenizer
        self._prompt: Ids = self._checked(prompt)
        self._pushed: list[int] = []
        self._stream, trial = Chain(pipeline.decoders), Chain(pipeline.decoders)
        for fragment in map(pipeline.fragment_of, self._prompt):
            self._stream.push(fragment)
            trial.push(fragment)
        # The end of the prompt may still wait in the decoders, and must not come out as new text.
        self._waiting_of_prompt = len(trial.flush(broken_off=True)) if self._prompt else 0

    def push(self, id: int | Any) -> str:
        """Return the characters that this id makes certain. An unknown id changes nothing."""
        if (known := self._checked_id(id)) is None:
            return ""
        text = self._stream.push(self._pipeline.fragment_of(known))
        self._pushed.append(known)
        return self._after_prompt(text)

    def flush(self) -> str:
        """End the text, and return what was still waiting. The next id starts a new text."""
        stream, self._stream = self._stream, Chain(self._pipeline.decoders)
        text = self._after_prompt(stream.flush())
        self._prompt, self._pushed, self._waiting_of_prompt = (), [], 0
        return text

    def _after_prompt(self, text: str) -> str:
        dropped = min(self._waiting_of_prompt, len(text))
        self._waiting_of_prompt -= dropped
        return text[dropped:]

    def _checked(self, ids: Ids) -> list[int]:
        return list(map(int, ids_to_decode(self._pipeline, ids, self._skips)))

    def _checked_id(self, id: int | Any) -> int | None:
        """Return None for one that is skipped."""
        if isinstance(id, list) or getattr(id, "ndim", 0) > 0:
            raise TypeError("push takes one id, not a list, an array or a tensor of them")
        return next(iter(self._checked([id])), None)

    # ---- Copying and pickling

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), **self._copied_state())
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()  # the tokenizer never changes, so the two can share it

    def _copied_state(self) -> dict[str, Any]:
        shared = {id(decoder): decoder for decoder in self._pipeline.decoders}
        return {"_stream": deepcopy(self._stream, shared), "_pushed": self._pushed.copy()}

    def _pushed_ids(self) -> list[int]:
        return self._pushed

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds this text's ids and not the decoders' state, which releases may change."""
        state = stamped(
            tokenizer=self._tokenizer,
            prompt=id_list(self._prompt),
            pushed=self._pushed_ids(),
            skip_special=self._skips.special,
            unknown="skip" if self._skips.unknown else "raise",
        )
        return unpickled_stream, (state,)


def unpickled_stream(state: dict[str, Any]) -> StreamDecoder:
    """Stored pickles name this function."""
    check_stamp(state)
    options = {name: state[name] for name in ("prompt", "skip_special", "unknown")}
    stream: StreamDecoder = state["tokenizer"].stream_decoder(**options)
    for id_ in state["pushed"]:
        stream.push(id_)
    return stream


def ids_to_decode(
    pipeline: Pipeline, ids: Ids, skips: Skips, refused: tuple[type, ...] = (bool,)
) -> list[int]:
    """Check the ids, and leave out those that are skipped. `refused` is as in `ids_among`."""
    known = ids_among(pipeline.piece_of, ids, refused, skips_unknown=skips.unknown)
    return [id_ for id_ in known if id_ not in pipeline.special_ids] if skips.special else known
