r"""The properties that a pattern names with `\p{…}`, and the case foldings of `(?i)`.

They are those of Unicode 16, which the regex engines of `tokenizers` and tiktoken follow.

>>> ranges_of("Zl"), ranges_of("line separator"), ranges_of("Script=Ogham")
((range(8232, 8233),), (range(8232, 8233),), (range(5760, 5789),))
"""

import re
from functools import cache
from typing import NamedTuple

from .ranges import Ranges, parsed, union
from .tables import mapping, table

# Each has a table under its long name.
_PROPERTIES = {
    "gc": "general_category",
    "sc": "script",
    "scx": "script_extensions",
    "age": "age",
    "gcb": "grapheme_cluster_break",
    "wb": "word_break",
    "sb": "sentence_break",
}
_NEED_NO_PREFIX = ("general_category", "binary", "script")


class CaseFolds(NamedTuple):
    """What each code point folds to. One that folds to itself is left out."""

    simple: dict[int, int]
    full: dict[int, tuple[int, ...]]
    """As `simple`, except that some fold to several: `ß` to `ss`."""


def ranges_of(name: str) -> Ranges:
    """Return the code points of a category, a script, a binary property or a `property=value`.

    Case, spaces, `_`, `-` and a leading `Is` do not count. An unknown name is a KeyError.
    """
    *prefix, value = map(_loose, re.split("[=:]", name, maxsplit=1))
    tables = [long for short, long in _PROPERTIES.items() if prefix in ([short], [_loose(long)])]
    for table_name in tables if prefix else _NEED_NO_PREFIX:
        if value in _values(table_name):
            return _ranges(table_name, value)
    raise KeyError(name)


@cache
def case_folds() -> CaseFolds:
    common, simple, full = (
        {old: tuple(map(ord, new)) for old, new in mapping(value).items()}
        for value in table("16/case_folding").values()
    )
    return CaseFolds({old: new for old, (new,) in (common | simple).items()}, common | full)


def _loose(name: str) -> str:
    name = name.lower().replace(" ", "").replace("_", "").replace("-", "")
    return name if name == "isc" else name.removeprefix("is")  # `isc` is a property, not `Is C`


@cache
def _values(table_name: str) -> dict[str, str]:
    entries = table(f"16/{table_name}").items()
    return {_loose(alias): value for aliases, value in entries for alias in aliases.split()}


@cache
def _ranges(table_name: str, name: str) -> Ranges:
    """A value lists ranges, after any other values that it takes in: `@Lu @Ll 5F`."""
    parts = _values(table_name)[name].split()
    others = [_ranges(table_name, _loose(part[1:])) for part in parts if part[0] == "@"]
    own = parsed(" ".join(parts[len(others) :]))
    return union(own, *others) if others else own
