"""An engine turns text into ids and back, for one model. `tokenmirror.fast` has a twin of each."""

from .base import Engine, Ids
from .byte_bpe import ByteBpeEngine, ByteBpeModel

__all__ = ["Engine", "EngineModel", "Ids", "python_engine"]

EngineModel = ByteBpeModel


def python_engine(model: EngineModel) -> Engine:
    return ByteBpeEngine(model)
