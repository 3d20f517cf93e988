"""The names of `reference.transformers`, on the C core. `AutoTokenizer` then finds these."""

from ..reference import transformers as reference
from ..reference.mirrors.transformers.accelerate import AnyTokenizer, accelerate_with
from . import Tokenizer
from .engine import CEngine
from .tokenizer_json import QuickTokenizerJson

__all__ = ["AutoTokenizer", "SapnousTokenizer", "TokenmirrorTokenizer", "accelerate"]


class AcceleratedBackend(reference.AcceleratedBackend):
    """Stored pickles name this class."""

    _new_engine = CEngine
    _file_type = QuickTokenizerJson


def accelerate(tokenizer: AnyTokenizer) -> AnyTokenizer:
    return accelerate_with(AcceleratedBackend, tokenizer)


accelerate.__doc__ = reference.accelerate.__doc__


class AutoTokenizer(reference.AutoTokenizer):
    """transformers' own, whose tokenizers come accelerated."""

    _backend_type = AcceleratedBackend


class TokenmirrorTokenizer(reference.TokenmirrorTokenizer):
    """Wraps what `load` returns. Other keywords are those of transformers' tokenizers."""

    _tokenizer_class = Tokenizer
    _backend_type = AcceleratedBackend


class SapnousTokenizer(TokenmirrorTokenizer, reference.SapnousTokenizer):
    """What `AutoTokenizer` gives for a folder whose `tokenizer_class` has this name."""


reference.register(TokenmirrorTokenizer, SapnousTokenizer)
