"""The file's `pre_tokenizer`, and the `piece_normalizer` of version 2.0."""

import re
from collections.abc import Iterable
from itertools import dropwhile

from ...patterns import Pattern
from ...pipeline.normalizers import MarkWhitespace, Prepend, Replace, Strip
from ...pipeline.pre_tokenizers import (
    ByteLevel,
    EachWord,
    FixedLength,
    PreTokenizer,
    Split,
    UnicodeScripts,
    patterns,
    split,
)
from ...pipeline.pre_tokenizers.behaviors import BEHAVIORS
from .misread_patterns import as_the_oracle_runs
from .node import Node
from .patterns import checked, read_pattern

Stages = tuple[PreTokenizer, ...]

SCHEMES = ("always", "first", "never")
PREFIX_SPACE = (EachWord(Prepend(" ", unless_there=True)),)
MOST_PRE_TOKENIZERS = 32


def read_pre_tokenizers(root: Node, corrected: bool) -> Stages:
    """In version 1.0 of the format, Metaspace and ByteLevel each do several jobs at once."""
    nodes = root.members("pre_tokenizer", "pretokenizers")
    if len(nodes) > MOST_PRE_TOKENIZERS:
        raise root.unsupported(f"more than {MOST_PRE_TOKENIZERS} pre-tokenizers")
    types = [node.type for node in nodes]
    stages: Stages = ()
    for index, node in enumerate(nodes):
        with node.all_read("trim_offsets", "str_rep"):
            if "ByteLevel" in types[:index]:
                stages += (_after_byte_level(node),)
            elif node.type == "ByteLevel":
                stages += _byte_level(node)
            elif node.type == "Metaspace":
                stages = _metaspace(node, stages)
            else:
                stages += _splits(node)
    stages = stages if corrected else as_the_oracle_runs(stages, root.file.name)
    return _piece_normalizer(root) + stages + (ByteLevel(),) * ("ByteLevel" in types)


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


def _byte_level(node: Node) -> Stages:
    """Return what it does before it spells the bytes."""
    prefix = PREFIX_SPACE if node.get("add_prefix_space", bool, False) else ()
    return (*prefix, Split(patterns.GPT2)) if node.get("use_regex", bool, True) else prefix


def _after_byte_level(node: Node) -> Split:
    """The oracle takes only splits on ASCII's digits here, and runs them before the spelling."""
    if node.type == "Digits":
        each = node.get("individual_digits", bool, False)
        return Split(Pattern("[0-9]"), "Isolated" if each else "Contiguous", follows_bytes=True)
    if node.type == "Split" and re.fullmatch(r"(\[0-9\])+", (stage := _split(node)).pattern.source):
        return stage
    raise node.unsupported(f"{node.type!r:.40} after ByteLevel")


def check_digits_after_byte_level(root: Node, pieces: Iterable[str]) -> None:
    """Refuse a `Digits` after `ByteLevel` that could not run before it with the same ids.

    `ByteLevel` spells six bytes as `²³¹¼½¾`, which `Digits` takes for digits. The cuts that it
    makes beside them change no id, unless a piece reaches across one.
    """
    nodes = root.members("pre_tokenizer", "pretokenizers")
    for node in dropwhile(lambda node: node.type != "ByteLevel", nodes):
        if node.type == "Digits":
            digit = "[²³¹¼½¾]"
            other = "." if node.get("individual_digits", bool, False) else "[^²³¹¼½¾]"
            reaches_out = re.compile(f"{digit}{other}|{other}{digit}").search
            if piece := next(filter(reaches_out, pieces), ""):
                raise node.unsupported(f"the piece {piece!r:.40} with 'Digits' after ByteLevel")


def _metaspace(node: Node, before: Stages) -> Stages:
    mark, scheme = node.character("replacement"), read_prepend_scheme(node)
    splits = (Split.before(mark),) if node.get("split", bool, True) else ()
    if before == (split.WHITESPACE,) and splits and scheme == "always":
        return _markers(mark, scheme, any_whitespace=True) + splits  # as the oracle joins the two
    return before + _markers(mark, scheme, any_whitespace=False) + splits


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


def _splits(node: Node) -> Stages:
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
            return (split.digits(each=node.get("individual_digits", bool, False)),)
        case "Punctuation":
            return (split.punctuation(node.get("behavior", BEHAVIORS, "Isolated")),)
        case "CharDelimiterSplit":
            return (Split(Pattern.literal(node.character("delimiter")), "Removed"),)
        case "UnicodeScripts":
            return (UnicodeScripts(),)
        case "FixedLength":
            length = node.get("length", int)
            return (FixedLength(length),) if length else ()
    raise node.unsupported()


def _split(node: Node) -> Split:
    pattern = read_pattern(node)
    if pattern == "":
        raise node.unsupported("an empty pattern")
    if isinstance(pattern, str):
        pattern = checked(Pattern.literal(pattern), node)
    if pattern.source.startswith(r"[\x{21}-") and pattern.source == older_punctuation_written_out():
        pattern = split.OLDER_PUNCTUATION.pattern  # which `fast` knows
    behavior, invert = node.get("behavior", BEHAVIORS, "Isolated"), node.get("invert", bool, False)
    if pattern in patterns.COVERING and (behavior, invert) == ("Removed", True):
        return Split(pattern)  # there is nothing between its matches to remove
    return Split(pattern, behavior, invert)


def older_punctuation_written_out() -> str:
    """Return OLDER_PUNCTUATION as a plain list of characters, as `save` writes it.

    Its own pattern asks for a character's age in Unicode, which Oniguruma does not know.
    """
    program = split.OLDER_PUNCTUATION.pattern.program
    assert program
    return Pattern.one_of(program.sets[0]).source
