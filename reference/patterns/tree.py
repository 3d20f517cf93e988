r"""A parsed pattern. Notation, flags and anchors are gone: only what it means is left.

>>> from .parse import parse
>>> parse(r"\x61+")
Repeat(item=Chars(ranges=(range(97, 98),)), least=1, most=None, greedy=True)
>>> parse(r"(?i)a|(?:[0-9]){1}") == parse("[Aa]|[0-45-9]")
True
"""

from dataclasses import dataclass

from ..unicode.ranges import Ranges


@dataclass(frozen=True)
class Chars:
    """Any one of these characters."""

    ranges: Ranges


@dataclass(frozen=True)
class Concatenation:
    items: tuple["Node", ...]


@dataclass(frozen=True)
class Alternation:
    """The first branch that lets the whole pattern match."""

    branches: tuple["Node", ...]


@dataclass(frozen=True)
class Repeat:
    item: "Node"
    least: int
    most: int | None
    greedy: bool = True


@dataclass(frozen=True)
class Atomic:
    """The item's first match, which is not given back if the rest of the pattern fails."""

    item: "Node"


@dataclass(frozen=True)
class Look:
    """A test of the text after or before a position, which consumes nothing."""

    item: "Node"
    behind: bool = False
    negated: bool = False


@dataclass(frozen=True)
class Group:
    item: "Node"
    number: int


@dataclass(frozen=True)
class Backreference:
    number: int


@dataclass(frozen=True)
class LastMatchEnd:
    r"""`\G`."""


Node = (
    Chars
    | Concatenation
    | Alternation
    | Repeat
    | Atomic
    | Look
    | Group
    | Backreference
    | LastMatchEnd
)


def concatenation(*items: Node) -> Node:
    return items[0] if len(items) == 1 else Concatenation(items)


def alternation(*branches: Node) -> Node:
    return branches[0] if len(branches) == 1 else Alternation(branches)


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Concatenation(nodes) | Alternation(nodes):
            return nodes
        case Repeat(item) | Atomic(item) | Look(item) | Group(item):
            return (item,)
    return ()


def descendants(node: Node) -> list[Node]:
    """Return the node and everything in it."""
    found = [node]
    for parent in found:
        found += children(parent)
    return found


def can_be_empty(node: Node) -> bool:
    """Whether a match might consume nothing."""
    match node:
        case Chars():
            return False
        case Alternation(branches):
            return any(map(can_be_empty, branches))
        case Look() | Repeat(least=0):
            return True
    return all(map(can_be_empty, children(node)))
