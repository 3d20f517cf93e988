"""tiktoken's interface on our engine: `from tokenmirror.reference import tiktoken`.

>>> ranks = {bytes([byte]): byte for byte in range(256)} | {b"ab": 256}
>>> encoding = Encoding("tiny", pat_str=".+", mergeable_ranks=ranks, special_tokens={"<>": 257})
>>> encoding.encode("cab<>", allowed_special="all")
[99, 256, 257]
"""

import sys
from typing import Any

from .mirrors.tiktoken import by_name
from .mirrors.tiktoken.encoding import EncodingMirror

__all__ = [
    "Encoding",
    "encoding_for_model",
    "encoding_name_for_model",
    "get_encoding",
    "list_encoding_names",
]


class Encoding(EncodingMirror):
    """Byte-level BPE from a pattern, ranks and special tokens. It needs no tiktoken installed."""


def get_encoding(encoding_name: str) -> Encoding:
    """Return the encoding of a name such as `o200k_base`. tiktoken fetches and caches its file."""
    return by_name.get_encoding(Encoding, encoding_name)


def encoding_for_model(model_name: str) -> Encoding:
    return get_encoding(encoding_name_for_model(model_name))


def encoding_name_for_model(model_name: str) -> str:
    return str(by_name.library().encoding_name_for_model(model_name))


def list_encoding_names() -> list[str]:
    return list(by_name.library().list_encoding_names())


def member_of_library(module: str, name: str) -> Any:
    """Programs also use `tiktoken.core.Encoding`, `tiktoken.load` and the tables of names."""
    if name == "core":
        return sys.modules[module]
    if name in ("load", "model", "registry", "__version__"):
        return getattr(by_name.library(), name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


def __getattr__(name: str) -> Any:
    return member_of_library(__name__, name)
