"""Telling a candidate that follows another Unicode version from one that is wrong.

The reference's classes are those of Unicode 16 or of the installed `regex`, as the pattern says. A
candidate may be behind them, as Python's own tables often are, or ahead.
"""

import unicodedata
from functools import lru_cache
from itertools import accumulate, pairwise

import regex

from ..reference.unicode.properties import ranges_of
from ..reference.unicode.ranges import contains
from .anatomy import Anatomy

NEVER_ASSIGNED = "\U0010ffff"
ASSIGNED = regex.compile(r"\P{Cn}")
# An old character of each class that patterns tell apart. The first that fits counts.
OLD_MEMBERS = {
    "Han": "\U00020000",
    "Lu": "À",
    "Ll": "à",
    "L": "ª",
    "M": "\u0300",
    "N": "\u0660",
    "P": "¡",
    "S": "¦",
}


def recent_characters(text: str) -> list[str]:
    """Return those that some of Python, `regex` and Unicode 16 know, but not all three."""
    return [c for c in sorted(set(text)) if not c.isascii() and _is_recent(c)]


@lru_cache(maxsize=1 << 14)
def _is_recent(character: str) -> bool:
    in_python = unicodedata.category(character) != "Cn"
    in_frozen = not contains(ranges_of("Cn"), character)
    return not in_python == in_frozen == bool(ASSIGNED.match(character))


def _old_twin(character: str) -> str:
    fitting = (old for name, old in OLD_MEMBERS.items() if regex.match(rf"\p{{{name}}}", character))
    return next(fitting, character)


def comes_from_newer_unicode(text: str, actual: list[int], anatomy: Anatomy) -> bool:
    """Say whether the reference would agree with the candidate, if they knew the same characters.

    For that a recent character is split as an unassigned one, or else as an old one of its class.
    """
    if not anatomy.has_unicode_classes:
        return False
    text = anatomy.normalize(text)
    recent = recent_characters(text)
    for group in [recent, *recent] if recent else []:
        for stand_ins in [NEVER_ASSIGNED] * len(group), map(_old_twin, group):
            masked = text.translate(dict(zip(map(ord, group), stand_ins, strict=True)))
            cuts = accumulate(map(len, anatomy.split(masked)), initial=0)
            if anatomy.merge([text[start:end] for start, end in pairwise(cuts)]) == actual:
                return True
    return False
