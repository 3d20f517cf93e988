"""Noticing that a backend has been given another model or normalizer.

A vocabulary and a character map are too large to compare in each call, and `tokenizers` hides
whether two objects are one model. Its class takes no subclass, and a property belongs to the class.
So once a tokenizer is accelerated, these two setters also count, for accelerated backends alone.
"""

from functools import partial
from typing import Any

import tokenizers

COUNTED = "model", "normalizer"
COUNTS = "_tokenmirror_assignments"


def count_assignments(host: Any) -> None:
    vars(host).setdefault(COUNTS, dict.fromkeys(COUNTED, 0))
    for name in COUNTED:
        if not isinstance(own := vars(tokenizers.Tokenizer)[name], property):
            counting = property(own.__get__, partial(_assign, own), doc=own.__doc__)
            setattr(tokenizers.Tokenizer, name, counting)


def assignments(host: Any, name: str) -> int:
    """Return how often that member has been set since `count_assignments`."""
    counts = vars(host).get(COUNTS)
    return counts[name] if counts else 0


def _assign(own: Any, host: Any, value: Any) -> None:
    own.__set__(host, value)
    if counts := vars(host).get(COUNTS):
        counts[own.__name__] += 1
