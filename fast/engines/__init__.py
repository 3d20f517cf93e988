"""The twins of `reference.engines`. Each builds its model's C tables and holds the handle."""

from ...reference.engines import Engine, EngineModel
from ...reference.engines.cpm import CpmModel
from .byte_bpe import CByteBpeEngine
from .cpm import CCpmEngine


def c_engine(model: EngineModel) -> Engine:
    if isinstance(model, CpmModel):
        return CCpmEngine(model)
    return CByteBpeEngine(model)
