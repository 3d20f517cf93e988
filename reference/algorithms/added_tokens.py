"""Finding tokens that stand whole in a text, such as `<|endoftext|>`.

They are cut out before anything else happens, so that no merge can split one or reach across it.
The leftmost match wins, and of those that start together the longest.

>>> AddedTokens({"<s>": 1, "<s><s>": 2}).cut("a<s><s><s> b")
['a', Token(text='<s><s>', id=2), Token(text='<s>', id=1), ' b']
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Token(NamedTuple):
    text: str
    id: int


Segment = str | Token
"""Ordinary text that is still to be encoded, or a token that was found."""


class AddedTokens:
    def __init__(self, ids: Mapping[str, int]) -> None:
        self._ids = ids
        self._pattern = any_of((len(token), re.escape(token)) for token in ids if token)

    def cut(self, text: str) -> list[Segment]:
        parts = filter(None, self._pattern.split(text))
        return [Token(part, self._ids[part]) if part in self._ids else part for part in parts]


def any_of(choices: Iterable[tuple[int, str]]) -> re.Pattern[str]:
    """Join patterns, each given with its length, into one that captures the longest match."""
    # A regular expression takes the first alternative that fits, so the longest goes first.
    alternatives = "|".join(pattern for _, pattern in sorted(choices, reverse=True))
    matches_nothing = "(?!)"
    return re.compile(f"({alternatives or matches_nothing})")
