"""ExLlama's tokenizer on the C core."""

from .. import reference
from .engine import CEngine


class ExLlamaTokenizer(reference.ExLlamaTokenizer):
    """A SentencePiece model that gives torch tensors, or with `tensors="np"` numpy arrays."""

    _new_engine = CEngine
