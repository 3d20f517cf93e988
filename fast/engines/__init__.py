"""The twins of `reference.engines`. Each builds its model's C tables and holds the handle."""

from ...reference.engines import Engine, EngineModel
from .byte_bpe import CByteBpeEngine


def c_engine(model: EngineModel) -> Engine:
    return CByteBpeEngine(model)
