"""Finding the added tokens of a tokenizer.json, whose flags say how each one matches.

As in `added_tokens`, the leftmost match wins, and of those that start together the longest.

>>> tokens = FlaggedTokens([
...     AddedToken("<mask>", "<mask>", special=True, lstrip=True),
...     AddedToken("cat", "cat", single_word=True),
... ])
>>> text = "cats, cat  <mask>"
>>> [(text[start:end], token) for start, end, token in tokens.cut(text, parse_special=True)]
[('cats, ', None), ('cat', 'cat'), ('<mask>', '<mask>')]

Without `parse_special` a special token is left as text, and nothing is looked for inside it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from ..fork_safety import lazy
from .added_tokens import any_of

WORD_CHARACTER = regex.compile(r"\w")
WHITESPACE = regex.compile(r"\s*")
WHITESPACE_BACKWARDS = regex.compile(r"(?r)\s*")


class AddedToken(NamedTuple):
    piece: str
    text: str
    """What is looked for: the piece, or what the normalizer makes of it."""
    special: bool = False
    single_word: bool = False
    """It matches only where no letter, digit or `_` touches it."""
    lstrip: bool = False
    """It swallows the whitespace before it."""
    rstrip: bool = False


class Part(NamedTuple):
    start: int
    end: int
    token: str | None
    """The piece of the token that stands here, or None for ordinary text."""


class FlaggedTokens:
    def __init__(self, tokens: Iterable[AddedToken]) -> None:
        self.by_text = {token.text: token for token in tokens if token.text}
        self._all_special = all(token.special for token in self.by_text.values())

    def may_match(self, parse_special: bool) -> bool:
        return bool(self.by_text) if parse_special else not self._all_special

    def cut(self, text: str, parse_special: bool) -> Iterator[Part]:
        """Yield the parts of the text, less the whitespace that tokens swallow."""
        done = place = 0
        while self.may_match(parse_special) and (match := self._pattern.search(text, place)):
            token, (start, end) = self.by_text[match[0]], match.span()
            if token.special and not parse_special:
                place = end
            elif token.single_word and _touches_word(text, start, end):
                place = start + 1
            else:
                before = start - _length(token.lstrip, WHITESPACE_BACKWARDS, text, done, start)
                if done < before:
                    yield Part(done, before, None)
                yield Part(start, end, token.piece)
                done = place = end + _length(token.rstrip, WHITESPACE, text, end, len(text))
        if done < len(text):
            yield Part(done, len(text), None)

    @lazy
    def _pattern(self) -> re.Pattern[str]:
        return any_of((len(text), re.escape(text)) for text in self.by_text)


def _touches_word(text: str, start: int, end: int) -> bool:
    return bool(WORD_CHARACTER.search(text[start - 1 : start] + text[end : end + 1]))


def _length(wanted: bool, pattern: regex.Pattern[str], text: str, start: int, end: int) -> int:
    return len(run[0]) if wanted and (run := pattern.match(text, start, end)) else 0
