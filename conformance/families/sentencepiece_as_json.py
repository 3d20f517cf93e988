"""A SentencePiece model as a tokenizer.json, as near as that format's components come."""

import base64
import struct
from collections.abc import Mapping
from typing import Any

from ...reference.algorithms.character_map import CharacterMap
from ...reference.algorithms.normalize import SPACE_MARK
from ...reference.engines.sentencepiece import PieceType, SentencePieceModel
from ..candidates.peers import added_tokens

Json = dict[str, Any]


def tokenizer_json(model: SentencePieceModel, special: Mapping[str, int]) -> Json:
    symbols = added_tokens(model.ids_of_type(PieceType.USER_DEFINED), special=False)
    decoders = [_replace({"String": SPACE_MARK}, " "), {"type": "ByteFallback"}, {"type": "Fuse"}]
    if model.normalizer.add_space:
        decoders.append({"type": "Strip", "content": " ", "start": 1, "stop": 0})
    return {
        "added_tokens": added_tokens(special, special=True) + symbols,
        "normalizer": {"type": "Sequence", "normalizers": _normalizers(model)},
        "model": _bpe(model) if model.algorithm == "bpe" else _unigram(model),
        "decoder": {"type": "Sequence", "decoders": decoders},
    }


def _normalizers(model: SentencePieceModel) -> list[Json]:
    normalizer = model.normalizer
    steps: list[Json] = []
    if normalizer.rules:
        rules = base64.b64encode(_packed(normalizer.rules)).decode()
        steps.append({"type": "Precompiled", "precompiled_charsmap": rules})
    if normalizer.collapse_spaces:
        steps.append(_replace({"Regex": rf"\A +|[ {SPACE_MARK}]+\z"}, ""))
        steps.append(_replace({"Regex": " {2,}"}, " "))
    if normalizer.add_space:
        steps.append({"type": "Prepend", "prepend": SPACE_MARK})
    return [*steps, _replace({"String": " "}, SPACE_MARK)]


def _packed(rules: CharacterMap) -> bytes:
    units = struct.pack(f"<{len(rules.units)}I", *rules.units)
    return struct.pack("<I", len(units)) + units + rules.replacements


def _replace(pattern: Json, content: str) -> Json:
    return {"type": "Replace", "pattern": pattern, "content": content}


def _unigram(model: SentencePieceModel) -> Json:
    return {
        "type": "Unigram",
        "vocab": list(zip(model.pieces, model.scores, strict=True)),
        "unk_id": model.unknown_id,
        "byte_fallback": model.byte_fallback,
    }


def _bpe(model: SentencePieceModel) -> Json:
    """List every way to make each piece from two, the piece with the best score first."""
    normal = model.ids_of_type(PieceType.NORMAL)
    merges = [
        (piece[:cut], piece[cut:])
        for piece in sorted(normal, key=lambda piece: -model.scores[normal[piece]])
        for cut in range(len(piece) - 1, 0, -1)
        if piece[:cut] in normal and piece[cut:] in normal
    ]
    return {
        "type": "BPE",
        "vocab": {piece: id_ for id_, piece in enumerate(model.pieces)},
        "merges": merges,
        "unk_token": model.pieces[model.unknown_id],
        "fuse_unk": True,
        "byte_fallback": model.byte_fallback,
    }
