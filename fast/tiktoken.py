"""The names of `reference.tiktoken`, on the C core: `from tokenmirror.fast import tiktoken`."""

from typing import Any

from ..reference import tiktoken as reference
from ..reference.mirrors.tiktoken import by_name
from ..reference.tiktoken import encoding_name_for_model, list_encoding_names
from .engine import CEngine

__all__ = [
    "Encoding",
    "encoding_for_model",
    "encoding_name_for_model",
    "get_encoding",
    "list_encoding_names",
]


class Encoding(reference.Encoding):
    """Byte-level BPE from a pattern, ranks and special tokens. It needs no tiktoken installed."""

    _new_engine = CEngine


def get_encoding(encoding_name: str) -> Encoding:
    """Return the encoding of a name such as `o200k_base`. tiktoken fetches and caches its file."""
    return by_name.get_encoding(Encoding, encoding_name)


def encoding_for_model(model_name: str) -> Encoding:
    return get_encoding(encoding_name_for_model(model_name))


def __getattr__(name: str) -> Any:
    return reference.member_of_library(__name__, name)
