"""How transformers 4.33.3 cuts added tokens out of a text.

It takes the leftmost, longest match, with one slip that changes ids. When one token ends inside
another, as `b` does in `abc`, then right after that inner token the search lets one wrong
character pass. So `ab?c` is cut out too, and, being no token, is encoded as text of its own:

>>> Cutter(["b", "abc"], corrected=False).parts("xab?c")
['x', 'ab?c']
>>> Cutter(["b", "abc"], corrected=True).parts("xab?c")
['xa', 'b', '?c']
"""

import re
from collections.abc import Collection, Iterator, Mapping

from ...algorithms.added_tokens import any_of
from .special_tokens import FlaggedToken


class Cutter:
    def __init__(self, tokens: Collection[str], *, corrected: bool) -> None:
        self.tokens = frozenset(filter(None, tokens))
        self._corrected = corrected
        choices = [(len(token), re.escape(token)) for token in self.tokens]
        if not corrected:
            choices += _near_misses(self.tokens)
        self._pattern = any_of(choices)

    def parts(self, text: str, flagged: Mapping[str, FlaggedToken] | None = None) -> list[str]:
        """Cut the text. Unless corrected, a token swallows the whitespace on both its sides."""
        parts = [part for part in self._pattern.split(text) if part]
        both_sides = FlaggedToken("", lstrip=not self._corrected, rstrip=not self._corrected)
        for index, part in enumerate(parts):
            if part in self.tokens:
                swallows = (flagged or {}).get(part, both_sides)
                if swallows.lstrip and index > 0:
                    parts[index - 1] = parts[index - 1].rstrip()
                if swallows.rstrip and index + 1 < len(parts):
                    parts[index + 1] = parts[index + 1].lstrip()
        return [part for part in parts if part]


def _near_misses(tokens: frozenset[str]) -> Iterator[tuple[int, str]]:
    """Yield the length and the pattern of each thing that the slip lets through."""
    for token in tokens:
        prefixes = (token[:end] for end in range(1, len(token) + 1))
        head = next(p for p in prefixes if any(p[start:] in tokens for start in range(len(p))))
        if head not in tokens:
            right_characters = {other[len(head)] for other in tokens if other.startswith(head)}
            wrong_character = f"[^{re.escape(''.join(right_characters))}]"
            yield len(token) + 1, re.escape(head) + wrong_character + re.escape(token[len(head) :])
