"""The names of `tokenmirror.reference`, on a C core. Only the names listed here are public.

Each class is the reference's with another engine, so results and errors are the same.
"""

from collections.abc import Mapping
from types import MappingProxyType

from .. import reference
from ..reference import Batch, explain, tokenize_files
from ..reference.formats.model_file import PathLike
from ..reference.storage.finding import find_source
from .cpm2 import EncDecTokenizer, WordpieceTokenizer, cut
from .engine import CEngine
from .exllama import ExLlamaTokenizer
from .tokenizer_json import QuickTokenizerJson
from .training import train

__all__ = [
    "Batch",
    "ByteBPEProcessor",
    "EncDecTokenizer",
    "ExLlamaTokenizer",
    "SapnousTokenizer",
    "Tokenizer",
    "WordpieceTokenizer",
    "cut",
    "explain",
    "load",
    "tokenize_files",
    "train",
]


class ByteBPEProcessor(reference.ByteBPEProcessor):
    """curated-tokenizers' byte-level BPE."""

    _new_engine = CEngine


class SapnousTokenizer(reference.SapnousTokenizer):
    """Sapnous's tokenizer, with the calls that it inherits from transformers."""

    _new_engine = CEngine


class Tokenizer(reference.Tokenizer):
    """One interface for every kind of model. Made by `load`."""

    _new_engine = CEngine
    _file_types = MappingProxyType({"tokenizer.json": QuickTokenizerJson})


def load(
    model: PathLike,
    *,
    kind: str | None = None,
    corrected: bool = False,
    pattern: str | None = None,
    special_tokens: Mapping[str, int] | None = None,
    revision: str | None = None,
    subfolder: str | None = None,
    token: str | bool | None = None,
    local_files_only: bool = False,
) -> Tokenizer:
    source = find_source(
        model,
        kind=kind,
        corrected=corrected,
        pattern=pattern,
        special_tokens=special_tokens,
        revision=revision,
        subfolder=subfolder,
        token=token,
        local_files_only=local_files_only,
    )
    return Tokenizer(*source)


load.__doc__ = reference.load.__doc__
