"""One module a family. A new kind of model needs a `Family` and a line here."""

from collections.abc import Callable

from ...reference.kinds.model import Files, Model
from .base import Family
from .byte_bpe import ByteBpe
from .cpm import Cpm
from .hf import Hf
from .sentencepiece import SentencePiece

__all__ = ["FAMILIES", "Family"]

FAMILIES: dict[str, Callable[[Model, Files], Family]] = {
    "byte-bpe": ByteBpe,
    "sapnous": ByteBpe,
    "cpm": Cpm,
    "hf": Hf,
    "sentencepiece": SentencePiece,
}
