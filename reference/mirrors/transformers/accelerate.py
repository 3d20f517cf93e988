"""Putting our backend into one of transformers' tokenizers.

It gets the backend as an attribute, so that pickles and copies have it.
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


def decode(tokenizer: Any, token_ids: Any, skip_special_tokens: bool = False, **kwargs: Any) -> Any:
    """transformers looks at the type of every id, which takes longer than decoding."""
    if type(token_ids) is list and token_ids and type(token_ids[0]) is int:
        return tokenizer._decode(token_ids, skip_special_tokens, **kwargs)
    return PreTrainedTokenizerBase.decode(tokenizer, token_ids, skip_special_tokens, **kwargs)


def batch_decode(
    tokenizer: Any,
    sequences: Any,
    skip_special_tokens: bool = False,
    clean_up_tokenization_spaces: bool | None = None,
    **kwargs: Any,
) -> list[str]:
    """Like `decode`, it spares the look at every id, which transformers takes twice here."""
    options = kwargs | {
        "skip_special_tokens": skip_special_tokens,
        "clean_up_tokenization_spaces": clean_up_tokenization_spaces,
    }
    rows = sequences.tolist() if getattr(sequences, "ndim", None) == 2 else sequences
    # The function behind a bound method, or behind a partial one.
    function = getattr(tokenizer.decode, "__func__", None) or getattr(
        tokenizer.decode, "func", None
    )
    is_plain = function in (PreTrainedTokenizerBase.decode, decode)
    if is_plain and isinstance(rows, list | tuple):
        rows = [row.tolist() if getattr(row, "ndim", None) == 1 else row for row in rows]
        if all(isinstance(row, list) for row in rows):
            return [tokenizer._decode(token_ids=row, **options) for row in rows]
    return list(PreTrainedTokenizerBase.batch_decode(tokenizer, sequences, **options))


def _give_own_methods(tokenizer: Any) -> None:
    """A method that a class or a user has replaced stays theirs."""
    kind, own = type(tokenizer), vars(tokenizer)
    own.setdefault("__reduce_ex__", partial(_reduce, tokenizer))
    if kind.batch_decode is PreTrainedTokenizerBase.batch_decode:
        own.setdefault("batch_decode", partial(batch_decode, tokenizer))
    if (kind.decode, kind._decode) == (PreTrainedTokenizerBase.decode, TokenizersBackend._decode):
        own.setdefault("decode", partial(decode, tokenizer))


def _reduce(tokenizer: Any, protocol: int) -> tuple[Any, ...]:
    """A copy must have methods that are bound to itself."""
    state = {
        name: value
        for name, value in vars(tokenizer).items()
        if not (isinstance(value, partial) and value.func in (decode, batch_decode, _reduce))
    }
    return blank_tokenizer, (type(tokenizer),), state


def blank_tokenizer(kind: type) -> Any:
    """Stored pickles name this function."""
    tokenizer: Any = object.__new__(kind)
    _give_own_methods(tokenizer)
    return tokenizer
