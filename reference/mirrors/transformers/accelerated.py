"""A backend that transformers built, run by our engine.

Its class, or its user, may change it at any time, and even in place. So each call first looks
whether it is still as it was read, which takes a few microseconds.
"""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import tokenizers

from ...engine import Engine
from ...formats.model_file import ModelFile
from ...storage.pickling import check_stamp, stamped
from .assignments import assignments, count_assignments
from .backend import Backend
from .description import (
    ReadModel,
    is_byte_level,
    read_backend_model,
    read_pipeline,
    samples,
    special_tokens_of,
    state_of,
)
from .layout import Template
from .openings import OpensDifferentlyError, may_open_differently, opens_alike
from .sequences import TRACED
from .surfaces import SequencesWithSurfaces

MIRRORED_VERSION = "0.23."
MODEL_OPTIONS = {
    "BPE": (
        *("dropout", "unk_token", "continuing_subword_prefix", "end_of_word_suffix"),
        *("fuse_unk", "byte_fallback", "ignore_merges"),
    ),
    "WordPiece": ("unk_token", "continuing_subword_prefix", "max_input_chars_per_word"),
    "WordLevel": ("unk_token",),
}
MAP_TRIAL = "Aßﬁ～\u200b\x01\t"
"""Each of SentencePiece's character maps makes something else of this."""
REFUSALS = TypeError, ValueError, LookupError, OverflowError

# Our calls have a fixed cost in Python. Below these sizes, the backend has finished sooner.
FEWEST_CHARACTERS = 80
FEWEST_CHARACTERS_WITH_OFFSETS = 512
FEWEST_IDS = 48


class CannotRunError(ValueError):
    """It says what the backend has."""


class Accelerated(Backend):
    """What our engine refuses goes to the backend's own method, so that errors are its own too."""

    TAKES_OVER = (*Backend.TAKES_OVER, "train", "train_from_iterator")
    _new_sequences = SequencesWithSurfaces
    _new_engine: ClassVar[type[Engine]] = Engine
    _file_type: ClassVar[type[ModelFile]] = ModelFile

    def __init__(self, host: Any) -> None:
        super().__init__(host)
        self._model: tuple[object, ReadModel] | None = None
        self._engine: tuple[object, Engine | str] = None, ""
        """The state of the host when it was read, and an engine or why there is none."""
        self._checks_openings = False
        self._warned: set[str] = set()
        self._special: set[str] = set()
        """A token stays special for good, even if it is added again without that flag."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.host,), stamped()

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_stamp(state)
        self.take_over()

    def take_over(self) -> None:
        super().take_over()
        count_assignments(self.host)

    def check(self) -> None:
        """Raise CannotRunError now, and not in the first call."""
        self.engine()
        for is_pair in False, True:
            self.template(is_pair, add_special=True)

    # ---- Keeping up with the host

    def engine(self) -> Engine:
        state, engine = self._engine
        if state != (now := self._state()):
            try:
                engine = self._read()
            except ValueError as error:
                engine = str(error)
            self._engine = now, engine
        if isinstance(engine, str):
            raise CannotRunError(engine)
        return engine

    def template(self, is_pair: bool, add_special: bool) -> Template:
        try:
            return super().template(is_pair, add_special)
        except ValueError as error:
            raise CannotRunError(error) from None

    def _state(self) -> object:
        host = self.host
        try:
            normalizer = assignments(host, "normalizer"), _brief_state(host.normalizer)
            others = state_of(host.pre_tokenizer), state_of(host.decoder)
            return self._additions, self._model_state(), normalizer, others
        except ValueError as error:
            raise CannotRunError(error) from None

    def _model_state(self) -> object:
        """To compare the whole vocabulary would take as long as to encode a book."""
        model, size = self.host.model, self.host.get_vocab_size(False)
        options = [getattr(model, name) for name in MODEL_OPTIONS.get(type(model).__name__, ())]
        return assignments(self.host, "model"), size, options, samples(model)

    def _read(self) -> Engine:
        if not tokenizers.__version__.startswith(MIRRORED_VERSION):
            raise ValueError(f"tokenizers is {tokenizers.__version__}, not {MIRRORED_VERSION}x")
        state = self._model_state(), is_byte_level(self.host)
        if not (model := self._model) or model[0] != state:
            model = self._model = state, read_backend_model(self.host, self._file_type)
        self._special |= special_tokens_of(self.host)
        pipeline = read_pipeline(self.host, model[1], self._special)
        self._checks_openings = may_open_differently(pipeline)
        return self._new_engine(pipeline)

    def _add(self, method: str, tokens: list[Any]) -> int:
        count = super()._add(method, tokens)
        for token in tokens:
            if method == "add_special_tokens" or getattr(token, "special", False):
                self._special.add(str(token))
        return count

    def train(self, *arguments: Any, **options: Any) -> None:
        self._retrain(tokenizers.Tokenizer.train, *arguments, **options)

    def train_from_iterator(self, *arguments: Any, **options: Any) -> None:
        self._retrain(tokenizers.Tokenizer.train_from_iterator, *arguments, **options)

    def _retrain(self, method: Callable[..., None], /, *arguments: Any, **options: Any) -> None:
        method(self.host, *arguments, **options)
        self._model, self._engine = None, (None, "")

    # ---- The calls

    def encode(
        self,
        sequence: Any,
        pair: Any = None,
        is_pretokenized: bool = False,
        add_special_tokens: bool = True,
    ) -> Any:
        arguments = sequence, pair, is_pretokenized, add_special_tokens
        if self._is_short(sequence if pair is None else (sequence, pair)):
            return tokenizers.Tokenizer.encode(self.host, *arguments)
        return self._ours_or_theirs(Backend.encode, *arguments)

    def encode_batch(
        self, input: Sequence[Any], is_pretokenized: bool = False, add_special_tokens: bool = True
    ) -> Any:
        if type(input) is list and len(input) == 1 and self._is_short(input[0]):
            return tokenizers.Tokenizer.encode_batch(
                self.host, input, is_pretokenized, add_special_tokens
            )
        return self._ours_or_theirs(
            Backend.encode_batch, input, is_pretokenized, add_special_tokens
        )

    def decode(self, ids: Sequence[int], skip_special_tokens: bool = True) -> Any:
        if type(ids) is list and len(ids) < FEWEST_IDS:
            return tokenizers.Tokenizer.decode(self.host, ids, skip_special_tokens)
        return self._ours_or_theirs(Backend.decode, ids, skip_special_tokens)

    def _is_short(self, given: Any) -> bool:
        """Offsets are asked for after the call, so expect them if an earlier call needed them."""
        if type(given) is str:
            size = len(given)
        elif type(given) in (list, tuple) and all(type(each) is str for each in given):
            size = sum(map(len, given))  # a pair, or given words
        else:
            return False
        return size < FEWEST_CHARACTERS or (
            size < FEWEST_CHARACTERS_WITH_OFFSETS and self._engine[1] in TRACED
        )

    def _ours_or_theirs(self, method: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return method(self, *arguments)
        except CannotRunError as error:
            if (reason := str(error)) not in self._warned:
                self._warned.add(reason)
                warnings.warn(f"this tokenizer is no longer accelerated: {reason}", stacklevel=3)
        except (OpensDifferentlyError, *REFUSALS):
            pass
        return getattr(tokenizers.Tokenizer, method.__name__)(self.host, *arguments)

    def _encoded(self, given: Sequence[Any], as_words: bool, parse_special: bool) -> Any:
        sequences = super()._encoded(given, as_words, parse_special)
        pipeline = sequences.engine.pipeline
        if self._checks_openings and not all(opens_alike(pipeline, t) for t in sequences.texts):
            raise OpensDifferentlyError
        return sequences


def _brief_state(normalizer: Any) -> object:
    """Return a value that changes if the normalizer does, and is quick to compare in each call.

    A character map has 300 KB, so what it makes of a trial text stands for it. That is needed only
    for a map that is put into a `Sequence`: assignments.py reports the other ways to change one.
    """
    match type(normalizer).__name__:
        case "Precompiled":
            return normalizer.normalize_str(MAP_TRIAL)
        case "Sequence":
            return [_brief_state(normalizer[at]) for at in range(len(normalizer))]
    return state_of(normalizer)
