"""A pipeline as a tokenizer.json, as near as that format's components come.

It is for models that have no such file: byte-level BPE, and SentencePiece's BPE and unigram.
"""

import base64
import struct
from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any

from ...reference.algorithms.added_tokens import AddedToken
from ...reference.algorithms.character_map import CharacterMap
from ...reference.algorithms.normalize import SPACE_MARK, Normalizer
from ...reference.formats.folder.tokens import added_tokens_of
from ...reference.pipeline import Pipeline
from ...reference.pipeline.models import BpeModel, ScoredBpeModel, UnigramModel
from ...reference.pipeline.normalizers import SentencePieceNormalizer
from ...reference.pipeline.pre_tokenizers import ByteLevel, Split

Json = dict[str, Any]
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}


def has_counterparts(pipeline: Pipeline) -> bool:
    match pipeline.normalizers, pipeline.pre_tokenizers, pipeline.model:
        case (), (Split(), ByteLevel()), BpeModel():
            return True
        case (SentencePieceNormalizer(settings),), (), ScoredBpeModel() | UnigramModel() as model:
            return bool(model.scores) and not settings.add_at_end
    return False


def tokenizer_json(pipeline: Pipeline) -> Json:
    tokens = added_tokens_of(pipeline).values()
    description: Json = {"added_tokens": sorted(map(_added, tokens), key=itemgetter("id"))}
    match pipeline.normalizers, pipeline.pre_tokenizers:
        case (), (Split(pattern, behavior, invert), ByteLevel()):
            options = {"pattern": {"Regex": pattern.source}, "behavior": behavior, "invert": invert}
            steps = [{"type": "Split", **options}, BYTE_LEVEL | {"use_regex": False}]
            description["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}
            description["decoder"] = BYTE_LEVEL
        case (SentencePieceNormalizer(settings),), ():
            symbols = (item for item in pipeline.model.vocab.items() if item[0] in settings.symbols)
            description["added_tokens"] += (_added(AddedToken(*symbol)) for symbol in symbols)
            description["normalizer"] = {"type": "Sequence", "normalizers": _normalizers(settings)}
            description["decoder"] = {"type": "Sequence", "decoders": _decoders(settings)}
    return description | {"model": _model(pipeline)}


def _added(token: AddedToken) -> Json:
    flags = {name: getattr(token, name) for name in ("special", "single_word", "lstrip", "rstrip")}
    return {"id": token.id, "content": token.piece, "normalized": bool(token.normalized), **flags}


def _normalizers(settings: Normalizer) -> list[Json]:
    steps: list[Json] = []
    if settings.rules:
        rules = base64.b64encode(_packed(settings.rules)).decode()
        steps.append({"type": "Precompiled", "precompiled_charsmap": rules})
    if settings.collapse_spaces:
        steps.append(_replace({"Regex": rf"\A +|[ {SPACE_MARK}]+\z"}, ""))
        steps.append(_replace({"Regex": " {2,}"}, " "))
    if settings.add_space:
        steps.append({"type": "Prepend", "prepend": SPACE_MARK})
    return [*steps, _replace({"String": " "}, SPACE_MARK)]


def _decoders(settings: Normalizer) -> list[Json]:
    steps = [_replace({"String": SPACE_MARK}, " "), {"type": "ByteFallback"}, {"type": "Fuse"}]
    strip = {"type": "Strip", "content": " ", "start": 1, "stop": 0}
    return [*steps, strip] if settings.add_space else steps


def _packed(rules: CharacterMap) -> bytes:
    units = struct.pack(f"<{len(rules.units)}I", *rules.units)
    return struct.pack("<I", len(units)) + units + rules.replacements


def _replace(pattern: Json, content: str) -> Json:
    return {"type": "Replace", "pattern": pattern, "content": content}


def _model(pipeline: Pipeline) -> Json:
    model, pieces = pipeline.model, pipeline.piece_of
    if isinstance(model, BpeModel):
        merges = sorted(model.ranks, key=model.ranks.__getitem__)
        return {"type": "BPE", "vocab": dict(model.vocab), "merges": merges}
    unknown, byte_fallback = model.fallback.unknown, bool(model.fallback.byte_entries)
    if isinstance(model, UnigramModel):
        return {
            "type": "Unigram",
            "vocab": [(pieces[id_], score) for id_, score in enumerate(model.scores)],
            "unk_id": unknown and unknown.id,
            "byte_fallback": byte_fallback,
        }
    assert isinstance(model, ScoredBpeModel)
    return {
        "type": "BPE",
        "vocab": {piece: id_ for id_, piece in sorted(pieces.items())},
        "merges": list(_merges({p: s for p, s in model.scores.items() if p in model.vocab})),
        "unk_token": unknown and unknown.piece,
        "fuse_unk": True,
        "byte_fallback": byte_fallback,
    }


def _merges(scores: Mapping[str, float]) -> Iterable[tuple[str, str]]:
    """Give every way to make each piece from two, the piece with the best score first."""
    return (
        (piece[:at], piece[at:])
        for piece in sorted(scores, key=lambda piece: -scores[piece])
        for at in range(len(piece) - 1, 0, -1)
        if piece[:at] in scores and piece[at:] in scores
    )
