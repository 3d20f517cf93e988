"""The coarse classes of characters by which mismatches are told apart."""

from functools import lru_cache

import regex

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
_PATTERN = regex.compile("|".join(f"({pattern})" for pattern in CLASSES.values()))


@lru_cache(maxsize=1 << 14)
def class_of(character: str) -> str:
    match = _PATTERN.match(character)
    assert match is not None
    return _NAMES[(match.lastindex or 0) - 1]


def rarest_class(text: str) -> str:
    return max(map(class_of, set(text)), key=_NAMES.index, default="the empty text")
