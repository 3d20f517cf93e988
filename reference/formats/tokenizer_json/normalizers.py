"""The file's `normalizer`."""

import base64

from ...pipeline.normalizers import (
    NMT,
    STRIP_ACCENTS,
    Lowercase,
    Normalizer,
    Precompiled,
    Prepend,
    Replace,
    ReplacePattern,
    SpellBytes,
    Strip,
    UnicodeForm,
    bert_normalizers,
)
from .node import Node
from .patterns import read_pattern


def read_normalizers(root: Node) -> tuple[Normalizer, ...]:
    stages = []
    for node in root.members("normalizer", "normalizers"):
        with node.all_read():
            stages += _normalizer(node)
    return tuple(stages)


def _normalizer(node: Node) -> list[Normalizer]:
    match node.type:
        case "NFC" | "NFD" | "NFKC" | "NFKD":
            return [UnicodeForm(node.type)]
        case "Lowercase":
            return [Lowercase()]
        case "StripAccents":
            return [STRIP_ACCENTS]
        case "Nmt":
            return [*NMT]
        case "ByteLevel":
            return [SpellBytes()]
        case "Prepend":
            return [Prepend(node.get("prepend", str))]
        case "Strip":
            return [Strip(node.get("strip_left", bool), node.get("strip_right", bool))]
        case "Replace":
            return [read_replace(node)]
        case "BertNormalizer":
            clean, chinese = node.get("clean_text", bool), node.get("handle_chinese_chars", bool)
            lowercase = node.get("lowercase", bool)
            return bert_normalizers(
                clean, chinese, node.get("strip_accents", bool, lowercase), lowercase
            )
        case "Precompiled":
            packed = node.get("precompiled_charsmap", str)
            try:
                return [
                    Precompiled(node.file.character_map(base64.b64decode(packed, validate=True)))
                ]
            except ValueError as error:
                raise node.error(f"has a broken character map: {error}") from None
    raise node.unsupported()


def read_replace(node: Node) -> Normalizer:
    old, new = read_pattern(node), node.get("content", str)
    return Replace(old, new) if isinstance(old, str) else ReplacePattern(old, new)
