"""An engine turns text into ids and back, for one model. `tokenmirror.fast` has a twin of each."""

from .base import Engine, Ids
from .byte_bpe import ByteBpeEngine, ByteBpeModel
from .cpm import CpmEngine, CpmModel
from .hf import HfEngine, HfModel
from .sentencepiece import SentencePieceEngine, SentencePieceModel

__all__ = ["Engine", "EngineModel", "Ids", "python_engine"]

EngineModel = ByteBpeModel | CpmModel | HfModel | SentencePieceModel


def python_engine(model: EngineModel) -> Engine:
    if isinstance(model, HfModel):
        return HfEngine(model)
    if isinstance(model, SentencePieceModel):
        return SentencePieceEngine(model)
    if isinstance(model, CpmModel):
        return CpmEngine(model)
    return ByteBpeEngine(model)
