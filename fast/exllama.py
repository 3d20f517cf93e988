"""ExLlama's tokenizer on the C core."""

from .. import reference
from .engines.sentencepiece import CSentencePieceEngine


class ExLlamaTokenizer(reference.ExLlamaTokenizer):
    """A SentencePiece model that gives torch tensors, or with `tensors="np"` numpy arrays."""

    _new_engine = CSentencePieceEngine
