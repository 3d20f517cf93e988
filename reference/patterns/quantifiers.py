r"""What may follow an atom: `?`, `*`, `+` or a count, each greedy, lazy or possessive.

The notations differ here. For fancy-regex `{1,3}+` is possessive, and for Oniguruma it is a repeat
of a repeat:

>>> from .parse import parse
>>> parse(r"\d{1,3}+", oniguruma=False) == parse(r"(?>\d{1,3})")
True
>>> parse(r"\d{1,3}+", oniguruma=True) == parse(r"(?:\d{1,3})+")
True
"""

from .cursor import Cursor
from .limits import MAX_SIZE
from .tree import Atomic, Node, Repeat

_SIGNS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_MOST_IN_A_ROW = 3


def read_quantifiers(cursor: Cursor, node: Node) -> Node:
    for done in range(_MOST_IN_A_ROW + 1 if cursor.oniguruma else 1):
        cursor.skip_comments()
        is_count = cursor.peek() == "{"
        if not (bounds := _read_count(cursor) if is_count else _read_sign(cursor)):
            break
        if done == _MOST_IN_A_ROW:
            raise cursor.error(f"has more than {_MOST_IN_A_ROW} quantifiers in a row")
        cursor.skip_comments()
        is_greedy = cursor.take("?") == ("U" in cursor.flags)
        if bounds != (1, 1):
            node = Repeat(node, *bounds, is_greedy)
        if not (is_count and cursor.oniguruma) and cursor.take("+"):
            node = Atomic(node)
    return node


def _read_sign(cursor: Cursor) -> tuple[int, int | None] | None:
    return _SIGNS[cursor.take_any()] if cursor.peek() in _SIGNS else None


def _read_count(cursor: Cursor) -> tuple[int, int | None] | None:
    """A `{` that starts no count is only itself."""
    gap = r"[ \t\r\n]*+" if "x" in cursor.flags else ""
    count = cursor.take_form(gap.join([r"\{", "(?!})([0-9]*+)", "(,?)", "([0-9]*+)", r"\}"]))
    if not count or (count[3] and not count[2]):
        cursor.at = count.start() if count else cursor.at
        return None
    if any(float(digits or 0) > MAX_SIZE for digits in (count[1], count[3])):
        raise cursor.error(f"repeats something more than {MAX_SIZE:,} times")
    least = int(float(count[1] or 0))
    most = int(float(count[3])) if count[3] else None if count[2] else least
    if most is not None and most < least:
        raise cursor.error("has a count that runs backwards")
    return least, most
