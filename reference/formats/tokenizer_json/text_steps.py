"""The components that work on text: normalizers and pre-tokenizers."""

import base64
from dataclasses import dataclass, replace

import regex

from ...algorithms import delimit
from ...algorithms.bert_text import bert_steps
from ...algorithms.character_map import CharacterMap
from ...algorithms.delimit import BEHAVIORS, Split
from ...algorithms.precompiled import Precompiled
from ...algorithms.rewrite import (
    Lowercase,
    MarkWhitespace,
    Prepend,
    Replace,
    ReplacePattern,
    Step,
    Strip,
    UnicodeForm,
)
from .node import Node
from .patterns import read_pattern

SCHEMES = ("always", "first", "never")
PREFIX_SPACE = (Prepend(" ", unless_there=True),)


def read_normalizers(root: Node) -> tuple[Step, ...]:
    steps = []
    for node in root.members("normalizer", "normalizers"):
        with node.all_read():
            steps += _normalizer(node)
    return tuple(steps)


def _normalizer(node: Node) -> list[Step]:
    match node.type:
        case "NFC" | "NFD" | "NFKC" | "NFKD":
            return [UnicodeForm(node.type)]
        case "Lowercase":
            return [Lowercase()]
        case "Prepend":
            return [Prepend(node.get("prepend", str))]
        case "Strip":
            return [Strip(node.get("strip_left", bool), node.get("strip_right", bool))]
        case "Replace":
            return [read_replace(node)]
        case "BertNormalizer":
            clean, chinese = node.get("clean_text", bool), node.get("handle_chinese_chars", bool)
            lowercase = node.get("lowercase", bool)
            return bert_steps(clean, chinese, node.get("strip_accents", bool, lowercase), lowercase)
        case "Precompiled":
            packed = node.get("precompiled_charsmap", str)
            try:
                return [Precompiled(CharacterMap(base64.b64decode(packed, validate=True)))]
            except ValueError as error:
                raise node.error(f"has a broken character map: {error}") from None
    raise node.unsupported()


def read_replace(node: Node) -> Step:
    old, new = read_pattern(node), node.get("content", str)
    return Replace(old, new) if isinstance(old, str) else ReplacePattern(old, new)


@dataclass(frozen=True)
class PreTokenizer:
    first_markers: tuple[Step, ...] = ()
    later_markers: tuple[Step, ...] = ()
    splits: tuple[Split, ...] = ()
    byte_level: bool = False


def read_pre_tokenizer(root: Node) -> PreTokenizer:
    """In version 1.0 of the format, Metaspace and ByteLevel each do several jobs at once."""
    nodes = root.members("pre_tokenizer", "pretokenizers")
    types = [node.type for node in nodes]
    found = _piece_normalizer(root)
    for index, node in enumerate(nodes):
        with node.all_read("trim_offsets", "str_rep"):
            if found.byte_level:
                raise node.unsupported(f"{node.type!r:.40} after ByteLevel")
            if node.type == "ByteLevel":
                found = _byte_level(node, found, is_alone=len(nodes) == 1)
            elif node.type != "Metaspace":
                found = replace(found, splits=found.splits + _splits(node))
            elif types[:index] in ([], ["WhitespaceSplit"]):
                found = _metaspace(node, any_whitespace=index > 0)
            else:
                raise node.unsupported(f"Metaspace after {types[index - 1]}")
    return found


def _piece_normalizer(root: Node) -> PreTokenizer:
    if not (node := root.child("piece_normalizer")):
        return PreTokenizer()
    with node.all_read():
        if node.type == "PrefixSpace":
            return PreTokenizer(PREFIX_SPACE, PREFIX_SPACE)
        if node.type != "Metaspace":
            raise node.unsupported()
        any_whitespace = node.get("whitespace_match", ("only_space", "any_unicode")) != "only_space"
        return _markers(node.character("replacement"), node.get("prepend", SCHEMES), any_whitespace)


def _byte_level(node: Node, before: PreTokenizer, is_alone: bool) -> PreTokenizer:
    splits = before.splits + ((delimit.GPT2,) if node.get("use_regex", bool, True) else ())
    if not node.get("add_prefix_space", bool, False):
        return replace(before, splits=splits, byte_level=True)
    if not is_alone:
        raise node.unsupported("add_prefix_space beside other pre-tokenizers")
    return PreTokenizer(PREFIX_SPACE, PREFIX_SPACE, splits, byte_level=True)


def _metaspace(node: Node, any_whitespace: bool) -> PreTokenizer:
    mark, scheme = node.character("replacement"), read_prepend_scheme(node)
    splits = (Split(regex.escape(mark), "MergedWithNext"),) if node.get("split", bool, True) else ()
    if any_whitespace and not (splits and scheme == "always"):
        raise node.unsupported("WhitespaceSplit before a Metaspace that does not prepend and split")
    return replace(_markers(mark, scheme, any_whitespace), splits=splits)


def read_prepend_scheme(node: Node) -> str:
    scheme = str(node.get("prepend_scheme", SCHEMES, "always"))
    if not node.get("add_prefix_space", bool, True) and scheme != "never":
        raise node.error('has add_prefix_space false, and so needs the prepend_scheme "never"')
    return scheme


def _markers(mark: str, scheme: str, any_whitespace: bool) -> PreTokenizer:
    plain: tuple[Step, ...] = (Replace(" ", mark),)
    if any_whitespace:
        plain = (Strip(left=True, right=True), MarkWhitespace(mark))
    prefixed = (*plain, Prepend(mark, unless_there=True))
    first = plain if scheme == "never" else prefixed
    return PreTokenizer(first, prefixed if scheme == "always" else plain)


def _splits(node: Node) -> tuple[Split, ...]:
    match node.type:
        case "Split":
            return (_split(node),)
        case "BertPreTokenizer":
            return delimit.BERT
        case "WhitespaceSplit":
            return (delimit.WHITESPACE,)
        case "Whitespace":
            return (delimit.WORDS_AND_SYMBOLS,)
        case "Digits":
            each = node.get("individual_digits", bool, False)
            return (delimit.EACH_DIGIT if each else delimit.DIGIT_RUNS,)
        case "Punctuation":
            behavior = node.get("behavior", BEHAVIORS, "Isolated")
            return (replace(delimit.PUNCTUATION, behavior=behavior),)
        case "CharDelimiterSplit":
            return (Split(regex.escape(node.character("delimiter")), "Removed"),)
    raise node.unsupported()


def _split(node: Node) -> Split:
    pattern = read_pattern(node)
    if pattern == "":
        raise node.unsupported("an empty pattern")
    source = regex.escape(pattern) if isinstance(pattern, str) else pattern.pattern
    behavior, invert = node.get("behavior", BEHAVIORS, "Isolated"), node.get("invert", bool, False)
    if Split(source) in delimit.COVERING and (behavior, invert) == ("Removed", True):
        return Split(source)  # there is nothing between its matches to remove
    return Split(source, behavior, invert)
