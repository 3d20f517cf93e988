"""Telling a candidate that knows an older Unicode version from one that is wrong.

The reference's classes follow the installed `regex`, which is often ahead of other libraries.
"""

import unicodedata
from itertools import accumulate, pairwise

import regex

from .compare import Mismatch
from .judge import Judge

NEVER_ASSIGNED = "\U0010ffff"
ASSIGNED = regex.compile(r"\P{Cn}")


def recent_characters(text: str) -> list[str]:
    """Return those that `regex` knows and Python's own, older tables do not."""
    return [c for c in sorted(set(text)) if unicodedata.category(c) == "Cn" and ASSIGNED.match(c)]


def comes_from_newer_unicode(mismatch: Mismatch, judge: Judge) -> bool:
    """Say whether the reference would agree with the candidate, had it not heard of a character."""
    anatomy = judge.anatomy
    if not anatomy.has_unicode_classes or mismatch.call != "encode":
        return False
    text = anatomy.normalize(mismatch.text)
    recent = recent_characters(text)
    for unheard_of in [recent, *recent] if recent else []:
        masked = text.translate(dict.fromkeys(map(ord, unheard_of), NEVER_ASSIGNED))
        cuts = accumulate(map(len, anatomy.split(masked)), initial=0)
        if anatomy.merge([text[start:end] for start, end in pairwise(cuts)]) == mismatch.actual:
            return True
    return False
