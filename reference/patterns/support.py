r"""Refusing the few patterns whose meaning depends on how an engine happens to work.

The oracle hands parts of a pattern to different engines, so it has no one rule for these.

>>> from .parse import parse
>>> check_support(parse("(?:a|b*)+"))
>>> check_support(parse("(?:b*|a)+"))
Traceback (most recent call last):
ValueError: the pattern repeats a group that may prefer to match nothing, which is not supported
"""

from .tree import (
    Alternation,
    Atomic,
    Backreference,
    Chars,
    Concatenation,
    Group,
    LastMatchEnd,
    Look,
    Node,
    Repeat,
    can_be_empty,
    children,
    descendants,
)


def check_support(tree: Node) -> None:
    nodes = descendants(tree)
    numbers = {node.number for node in nodes if isinstance(node, Backreference)}
    named = {n.number: n for n in nodes if isinstance(n, Group) and n.number in numbers}
    if LastMatchEnd() in nodes and can_be_empty(tree):
        raise _unsupported(r"has \G and may match nothing")
    for node in nodes:
        match node:
            case Repeat(item, most=None) if not _is_empty_last(item, named):
                raise _unsupported("repeats a group that may prefer to match nothing")
            case Look(item, behind=True):
                _check_look_behind(item, named)


def _unsupported(fault: str) -> ValueError:
    return ValueError(f"the pattern {fault}, which is not supported")


def _is_empty_last(node: Node, named: dict[int, Group]) -> bool:
    """Engines disagree on a loop's empty round, unless it is the last thing that they try."""
    match node:
        case _ if isinstance(node, Look) or not can_be_empty(node):
            return True
        case Backreference(number):
            return not can_be_empty(named[number])
        case Atomic() | Repeat(greedy=False):
            return False
        case Alternation(branches) if any(map(can_be_empty, branches[:-1])):
            return False
    return all(_is_empty_last(child, named) for child in children(node))


def _check_look_behind(item: Node, named: dict[int, Group]) -> None:
    for node in descendants(item):
        is_named = isinstance(node, Group) and node.number in named
        if is_named or isinstance(node, Atomic | Backreference | LastMatchEnd):
            raise _unsupported(r"looks behind for an atomic group, a back-reference or \G")
    while isinstance(item, Group):
        item = item.item
    for branch in item.branches if isinstance(item, Alternation) else (item,):
        if _length(branch) is None and any(isinstance(n, Look) for n in descendants(branch)):
            raise _unsupported("has an anchor or a look-around in a look-behind of varying length")


def _length(node: Node) -> int | None:
    """Return how many characters the node matches, if that is always the same."""
    if isinstance(node, Chars | Look):
        return int(isinstance(node, Chars))
    lengths = [length for length in map(_length, children(node)) if length is not None]
    match node:
        case _ if len(lengths) < len(children(node)):
            return None
        case Concatenation():
            return sum(lengths)
        case Repeat(least=least, most=most):
            return lengths[0] * least if least == most else None
    return lengths[0] if len(set(lengths)) == 1 else None
