"""The twins of `reference.engines`. Each builds its model's C tables and holds the handle."""

from ...reference.engines import Engine, EngineModel
from ...reference.engines.cpm import CpmModel
from ...reference.engines.hf import HfModel
from ...reference.engines.sentencepiece import SentencePieceModel
from .byte_bpe import CByteBpeEngine
from .cpm import CCpmEngine
from .hf import hf_engine
from .sentencepiece import CSentencePieceEngine


def c_engine(model: EngineModel) -> Engine:
    if isinstance(model, CpmModel):
        return CCpmEngine(model)
    if isinstance(model, HfModel):
        return hf_engine(model)
    if isinstance(model, SentencePieceModel):
        return CSentencePieceEngine(model)
    return CByteBpeEngine(model)
