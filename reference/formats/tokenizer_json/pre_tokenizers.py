"""The file's `pre_tokenizer`, and the `piece_normalizer` of version 2.0."""

from dataclasses import replace

import regex

from ...pipeline.normalizers import MarkWhitespace, Prepend, Replace, Strip
from ...pipeline.pre_tokenizers import ByteLevel, EachWord, PreTokenizer, Split, patterns, split
from .node import Node
from .patterns import read_pattern

Stages = tuple[PreTokenizer, ...]

SCHEMES = ("always", "first", "never")
PREFIX_SPACE = (EachWord(Prepend(" ", unless_there=True)),)


def read_pre_tokenizers(root: Node) -> Stages:
    """In version 1.0 of the format, Metaspace and ByteLevel each do several jobs at once."""
    nodes = root.members("pre_tokenizer", "pretokenizers")
    types = [node.type for node in nodes]
    stages = _piece_normalizer(root)
    for index, node in enumerate(nodes):
        with node.all_read("trim_offsets", "str_rep"):
            if "ByteLevel" in types[:index]:
                raise node.unsupported(f"{node.type!r:.40} after ByteLevel")
            if node.type == "ByteLevel":
                stages = _byte_level(node, stages, is_alone=len(nodes) == 1)
            elif node.type != "Metaspace":
                stages += _splits(node)
            elif types[:index] in ([], ["WhitespaceSplit"]):
                stages = _metaspace(node, any_whitespace=index > 0)
            else:
                raise node.unsupported(f"Metaspace after {types[index - 1]}")
    return stages


def _piece_normalizer(root: Node) -> Stages:
    if not (node := root.child("piece_normalizer")):
        return ()
    with node.all_read():
        if node.type == "PrefixSpace":
            return PREFIX_SPACE
        if node.type != "Metaspace":
            raise node.unsupported()
        any_whitespace = node.get("whitespace_match", ("only_space", "any_unicode")) != "only_space"
        return _markers(node.character("replacement"), node.get("prepend", SCHEMES), any_whitespace)


def _byte_level(node: Node, before: Stages, is_alone: bool) -> Stages:
    if node.get("add_prefix_space", bool, False):
        if not is_alone:
            raise node.unsupported("add_prefix_space beside other pre-tokenizers")
        before = PREFIX_SPACE
    splits = (Split(patterns.GPT2),) if node.get("use_regex", bool, True) else ()
    return (*before, *splits, ByteLevel())


def _metaspace(node: Node, any_whitespace: bool) -> Stages:
    mark, scheme = node.character("replacement"), read_prepend_scheme(node)
    splits = (Split.before(mark),) if node.get("split", bool, True) else ()
    if any_whitespace and not (splits and scheme == "always"):
        raise node.unsupported("WhitespaceSplit before a Metaspace that does not prepend and split")
    return _markers(mark, scheme, any_whitespace) + splits


def read_prepend_scheme(node: Node) -> str:
    scheme = str(node.get("prepend_scheme", SCHEMES, "always"))
    if not node.get("add_prefix_space", bool, True) and scheme != "never":
        raise node.error('has add_prefix_space false, and so needs the prepend_scheme "never"')
    return scheme


def _markers(mark: str, scheme: str, any_whitespace: bool) -> Stages:
    marking: Stages = (EachWord(Replace(" ", mark)),)
    if any_whitespace:
        marking = EachWord(Strip(left=True, right=True)), EachWord(MarkWhitespace(mark))
    prefix = EachWord(Prepend(mark, unless_there=True), only_first=scheme == "first")
    return marking if scheme == "never" else (*marking, prefix)


def _splits(node: Node) -> tuple[Split, ...]:
    match node.type:
        case "Split":
            return (_split(node),)
        case "BertPreTokenizer":
            return split.BERT
        case "WhitespaceSplit":
            return (split.WHITESPACE,)
        case "Whitespace":
            return (split.WORDS_AND_SYMBOLS,)
        case "Digits":
            each = node.get("individual_digits", bool, False)
            return (split.EACH_DIGIT if each else split.DIGIT_RUNS,)
        case "Punctuation":
            behavior = node.get("behavior", split.BEHAVIORS, "Isolated")
            return (replace(split.PUNCTUATION, behavior=behavior),)
        case "CharDelimiterSplit":
            return (Split(regex.escape(node.character("delimiter")), "Removed"),)
    raise node.unsupported()


def _split(node: Node) -> Split:
    pattern = read_pattern(node)
    if pattern == "":
        raise node.unsupported("an empty pattern")
    source = regex.escape(pattern) if isinstance(pattern, str) else pattern.pattern
    behavior, invert = (
        node.get("behavior", split.BEHAVIORS, "Isolated"),
        node.get("invert", bool, False),
    )
    if source in patterns.COVERING and (behavior, invert) == ("Removed", True):
        return Split(source)  # there is nothing between its matches to remove
    return Split(source, behavior, invert)
