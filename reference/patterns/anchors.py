r"""Anchors, as the look-arounds that they abbreviate.

>>> from .parse import parse
>>> parse(r"\z") == parse(r"(?![\s\S])")
True
"""

from ..unicode.ranges import Ranges, complement
from .char_sets import ANY, of
from .tree import Chars, Look, Node, Repeat, alternation, concatenation


def _after(ranges: Ranges, is_wanted: bool = True) -> Node:
    return Look(Chars(ranges), behind=True, negated=not is_wanted)


def _before(ranges: Ranges, is_wanted: bool = True) -> Node:
    return Look(Chars(ranges), negated=not is_wanted)


TEXT_START, TEXT_END = _after(ANY, False), _before(ANY, False)
_NOT_WITHIN_CRLF = alternation(_after(of("\r"), False), _before(of("\n"), False))


def line_start(line_ends: str, *, at_end: bool) -> Node:
    """`at_end` says whether a line starts after a newline that ends the text."""
    tests = [_after(complement(of(line_ends)), False)]
    if not at_end:
        tests.append(alternation(TEXT_START, _before(ANY)))
    if "\r" in line_ends:
        tests.append(_NOT_WITHIN_CRLF)
    return concatenation(*tests)


def line_end(line_ends: str) -> Node:
    test = _before(complement(of(line_ends)), False)
    return concatenation(test, _NOT_WITHIN_CRLF) if "\r" in line_ends else test


def before_last_newlines(line_ends: str) -> Node:
    return Look(concatenation(Repeat(Chars(of(line_ends)), 0, None), TEXT_END))


def word_anchor(name: str, word: Ranges) -> Node:
    """An unknown name is a KeyError."""

    def between(word_before: bool, word_after: bool) -> Node:
        return concatenation(_after(word, word_before), _before(word, word_after))

    return {
        "boundary": alternation(between(True, False), between(False, True)),
        "no boundary": alternation(between(True, True), between(False, False)),
        "start": between(False, True),
        "end": between(True, False),
        "start-half": _after(word, False),
        "end-half": _before(word, False),
    }[name]
