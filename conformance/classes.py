"""The coarse classes of characters by which mismatches are told apart."""

from functools import lru_cache

import regex

from .unicode_version import recent_characters

CLASSES = {
    "letters": r"[a-zA-Z]",
    "spaces": r" ",
    "punctuation": r"[!-/:-@\[-`{-~]",
    "digits": r"\p{N}",
    "whitespace other than spaces": r"\s",
    "Chinese characters": r"\p{Han}",
    "letters beyond ASCII": r"\p{L}",
    "symbols beyond ASCII": r"[\p{P}\p{S}]",
    "combining marks": r"\p{M}",
    "control and unassigned characters": r"(?s:.)",
}
"""From the most ordinary. A character belongs to the first that fits."""

_NAMES = list(CLASSES)
_WIDE = "characters beyond ASCII"
_BROAD_NAMES = ["letters", "whitespace", *_NAMES[1:], _WIDE]
_PATTERN = regex.compile("|".join(f"({pattern})" for pattern in CLASSES.values()))


@lru_cache(maxsize=1 << 14)
def class_of(character: str) -> str:
    if recent_characters(character):  # to most candidates it is unassigned
        return _NAMES[-1]
    match = _PATTERN.match(character)
    assert match is not None
    return _NAMES[(match.lastindex or 0) - 1]


def rarest_class(text: str) -> str:
    return max(map(class_of, set(text)), key=_NAMES.index, default="the empty text")


def classes_in(text: str) -> str:
    """Name a text's classes, with all that is beyond ASCII as one.

    >>> classes_in("a é☃")
    'letters, whitespace and characters beyond ASCII'
    """
    names = {"whitespace" if c.isspace() else class_of(c) if c.isascii() else _WIDE for c in text}
    *first, last = sorted(names, key=_BROAD_NAMES.index) or ["the empty text"]
    return f"{', '.join(first)} and {last}" if first else last
