"""SentencePiece in C: csrc/sentencepiece.c."""

from array import array
from typing import Any

from ...reference.algorithms.character_map import CharacterMap
from ...reference.algorithms.normalize import Normalizer
from ...reference.engines import Ids
from ...reference.engines.sentencepiece import (
    BytesEngine,
    PieceType,
    SentencePieceEngine,
    SentencePieceModel,
)
from ...reference.fork_safety import lazy
from ..core import ffi, lib, native, new_handle, strings, uint32s
from .base import CEngine


class CSentencePieceEngine(CEngine, BytesEngine):
    def __init__(self, model: SentencePieceModel) -> None:
        self.model = model
        spellings = list(map(str.encode, model.pieces))
        symbols = model.normalizer.symbols
        user_defined = model.ids_of_type(PieceType.USER_DEFINED) if symbols else {}
        unknown_surface = model.unknown_surface.encode()
        fields = {
            "algorithm": getattr(lib, f"TM_{model.algorithm.upper()}"),
            "pieces": strings(b"".join(spellings), map(len, spellings)),
            "types": ffi.from_buffer("uint8_t[]", bytes(model.types)),
            "scores": ffi.from_buffer("float[]", array("f", model.scores)),
            "symbols": uint32s(user_defined[symbol] for symbol in symbols),
            "symbol_count": len(symbols),
            "byte_pieces": uint32s(model.byte_ids) if model.byte_fallback else ffi.NULL,
            "unknown_surface": ffi.from_buffer("uint8_t[]", unknown_surface),
            "unknown_surface_size": len(unknown_surface),
            "normalizer": _normalizer(model.normalizer),
            "denormalizer": _normalizer(model.denormalizer) if model.denormalizer else {},
        }
        handle = new_handle(lib.tm_sentencepiece_new, "tm_sentencepiece_model", fields)
        super().__init__(handle, lib.TM_UTF8, model.pieces, tuple(range(len(model.pieces))))

    def encode_bytes(self, text: bytes) -> list[int]:
        return native.encode(self._handle, lib.TM_UTF8_OR_BYTES, text, self._ids)

    def widths(self, normalized: str) -> list[int]:
        return self._twin.widths(normalized)

    @lazy
    def _twin(self) -> SentencePieceEngine:
        return SentencePieceEngine(self.model)

    def _known_numbers(self, ids: Ids) -> list[int]:
        return self.model.known_ids(ids)


def _normalizer(normalizer: Normalizer) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "add_space": normalizer.add_space,
        "add_at_end": normalizer.add_at_end,
        "collapse_spaces": normalizer.collapse_spaces,
        "mark_spaces": normalizer.mark_spaces,
    }
    return fields | (character_map_fields(normalizer.rules) if normalizer.rules else {})


def character_map_fields(rules: CharacterMap) -> dict[str, Any]:
    return {
        "units": ffi.from_buffer("uint32_t[]", rules.units),
        "unit_count": len(rules.units),
        "replacements": ffi.from_buffer("uint8_t[]", rules.replacements),
        "replacements_size": len(rules.replacements),
    }
