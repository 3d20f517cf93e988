r"""A character class, such as `[^\s[:punct:]]` or `[\p{L}&&[^\p{Han}]]`.

Its members are united first. Then `&&`, `--` and `~~` apply from left to right, and `^` last.

>>> from .parse import parse
>>> parse("[a-f--bd&&[^f]]") == parse("[ace]")
True
"""

from functools import lru_cache

from ..unicode.ranges import Ranges, complement, union
from .char_sets import POSIX, difference, intersection, of, posix_set, symmetric_difference
from .cursor import Cursor
from .escapes import read_escape

_OPERATORS = {"&&": intersection, "--": difference, "~~": symmetric_difference}
_union = lru_cache(maxsize=16)(union)  # real patterns repeat their large classes


def read_class(cursor: Cursor) -> Ranges:
    """Read what follows a `[`."""
    with cursor.nested():
        is_negated = cursor.take("^")
        # At the very start, these are only themselves.
        opening = "]" * cursor.take("]")
        while not opening.startswith("]") and cursor.take("-"):
            opening += "-"
        ranges = _read_members(cursor, opening)
        while operator := _OPERATORS.get(cursor.peek(2)):
            cursor.at += 2
            ranges = cursor.counted(operator(ranges, _read_members(cursor)))
        cursor.take("]")
    return cursor.counted(complement(ranges) if is_negated else ranges)


def _read_members(cursor: Cursor, opening: str = "") -> Ranges:
    sets, runs = [], list(of(opening))
    while cursor.peek() != "]" and cursor.peek(2) not in _OPERATORS:
        if not cursor.peek():
            raise cursor.error("has a [ that is not closed")
        if opening == "]" and cursor.oniguruma and cursor.peek(2).lower() in (r"\w", r"\b"):
            # `tokenizers` rewrites these as if the class were closed.
            raise cursor.error(f"has {cursor.peek(2)} after [], which is not supported")
        if cursor.take("["):
            sets.append(_read_inner_class(cursor))
        elif isinstance(first := _read_member(cursor), str):
            runs.append(_read_range(cursor, first))
        else:
            sets.append(first)
    return _union(cursor.cased(union(runs)), *sets)


def _read_inner_class(cursor: Cursor) -> Ranges:
    if cursor.peek() == ":" and (name := cursor.take_form(rf":(\^?)({'|'.join(POSIX)}):\]")):
        ranges = cursor.cased(posix_set(name[2]))
        return complement(ranges) if name[1] else ranges
    return read_class(cursor)


def _read_member(cursor: Cursor) -> str | Ranges:
    return read_escape(cursor, in_class=True) if cursor.take("\\") else cursor.take_any()


def _read_range(cursor: Cursor, first: str) -> range:
    is_range = cursor.peek(2) not in ("-]", "--") and cursor.take("-")
    last = _read_member(cursor) if is_range else first
    if not isinstance(last, str) or last < first:
        raise cursor.error("has a range that runs backwards, or ends in a class")
    return range(ord(first), ord(last) + 1)
