"""Putting our backend into one of transformers' tokenizers.

Only that object changes. It gets the backend as an attribute, so that pickles and copies have it.
"""

import warnings
from functools import partial
from typing import Any, TypeVar

import tokenizers
from transformers import PreTrainedTokenizerBase, TokenizersBackend

from .accelerated import Accelerated, CannotRunError
from .backend import backend_of
from .own_model import OwnModel

AnyTokenizer = TypeVar("AnyTokenizer")

BACKEND = "_tokenmirror_backend"
OWN_METHODS = "batch_decode", "__reduce_ex__"


def accelerate_with(backend_type: type[Accelerated], tokenizer: AnyTokenizer) -> AnyTokenizer:
    if not callable(tokenizer):  # some have no common base, as RAG's has not
        raise TypeError(f"give a tokenizer of transformers, not a {type(tokenizer).__name__}")
    if reason := _take_over(backend_type, tokenizer):
        warnings.warn(f"this {type(tokenizer).__name__} is not accelerated: {reason}", stacklevel=3)
    return tokenizer


def _take_over(backend_type: type[Accelerated], tokenizer: Any) -> str | None:
    """Return why not, if we cannot run the tokenizer."""
    host = tokenizer._tokenizer if isinstance(tokenizer, TokenizersBackend) else None
    if not isinstance(host, tokenizers.Tokenizer):
        return "it does not run on a tokenizers.Tokenizer"
    if isinstance(backend_of(host), OwnModel):  # which is our engine already
        return None
    backend = backend_type(host)
    try:
        backend.check()
    except CannotRunError as error:
        return str(error)
    backend.take_over()
    setattr(tokenizer, BACKEND, backend)
    kind = type(tokenizer)
    if all(
        getattr(kind, name) is getattr(object, name) for name in ("__reduce_ex__", "__getstate__")
    ):
        _give_own_methods(tokenizer)
    return None


def batch_decode(
    tokenizer: Any,
    sequences: Any,
    skip_special_tokens: bool = False,
    clean_up_tokenization_spaces: bool | None = None,
    **kwargs: Any,
) -> list[str]:
    """transformers looks twice at the type of every id, which takes far longer than decoding."""
    options = kwargs | {
        "skip_special_tokens": skip_special_tokens,
        "clean_up_tokenization_spaces": clean_up_tokenization_spaces,
    }
    rows = sequences.tolist() if getattr(sequences, "ndim", None) == 2 else sequences
    is_plain = getattr(tokenizer.decode, "__func__", None) is PreTrainedTokenizerBase.decode
    if is_plain and isinstance(rows, list | tuple):
        rows = [row.tolist() if getattr(row, "ndim", None) == 1 else row for row in rows]
        if all(isinstance(row, list) for row in rows):
            return [tokenizer._decode(token_ids=row, **options) for row in rows]
    return list(PreTrainedTokenizerBase.batch_decode(tokenizer, sequences, **options))


def _give_own_methods(tokenizer: Any) -> None:
    if type(tokenizer).batch_decode is PreTrainedTokenizerBase.batch_decode:
        methods = partial(batch_decode, tokenizer), partial(_reduce, tokenizer)
        vars(tokenizer).update(zip(OWN_METHODS, methods, strict=True))


def _reduce(tokenizer: Any, protocol: int) -> tuple[Any, ...]:
    """A copy must have methods that are bound to itself."""
    state = {name: value for name, value in vars(tokenizer).items() if name not in OWN_METHODS}
    return blank_tokenizer, (type(tokenizer),), state


def blank_tokenizer(kind: type) -> Any:
    """Stored pickles name this function."""
    tokenizer: Any = object.__new__(kind)
    _give_own_methods(tokenizer)
    return tokenizer
