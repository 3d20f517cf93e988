"""The classes of `reference.transformers`, on the C core. `AutoTokenizer` then gives these."""

from ..reference import transformers as reference
from . import Tokenizer

__all__ = ["SapnousTokenizer", "TokenmirrorTokenizer"]


class TokenmirrorTokenizer(reference.TokenmirrorTokenizer):
    """Wraps what `load` returns. Other keywords are those of `PreTrainedTokenizer`."""

    _tokenizer_class = Tokenizer


class SapnousTokenizer(TokenmirrorTokenizer, reference.SapnousTokenizer):
    """What `AutoTokenizer` gives for a folder whose `tokenizer_class` has this name."""


reference.register(TokenmirrorTokenizer, SapnousTokenizer)
