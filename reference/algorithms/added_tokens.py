"""Finding tokens that stand whole in a text, such as `<|endoftext|>`.

They are taken out before anything else happens, so that no merge can split one or reach across it.
The leftmost match wins, and of those that start together the longest. Flags refine that:

>>> finder = TokenFinder([
...     AddedToken("<mask>", 1, special=True, lstrip=True),
...     AddedToken("cat", 2, single_word=True),
... ])
>>> text = "cats, cat  <mask>"
>>> [(text[start:end], token and token.id) for start, end, token in finder.find(text, True)]
[('cats, ', None), ('cat', 2), ('<mask>', 1)]

Without `parse_special` a special token is left as text, and nothing is looked for inside it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from ..fork_safety import lazy
from ..unicode.components import members, whitespace
from ..unicode.properties import ranges_of
from ..unicode.ranges import Ranges, contains, union


class AddedToken(NamedTuple):
    piece: str
    id: int | None
    special: bool = False
    single_word: bool = False
    """It matches only where no letter, digit or `_` touches it."""
    lstrip: bool = False
    """It swallows the whitespace before it."""
    rstrip: bool = False
    normalized: str | None = None
    """What the normalizers make of the piece, if it is looked for in normalized text."""

    @property
    def text(self) -> str:
        return self.piece if self.normalized is None else self.normalized


class Found(NamedTuple):
    start: int
    end: int
    token: AddedToken | None
    """None for ordinary text."""


class TokenFinder:
    def __init__(
        self, tokens: Iterable[AddedToken], decoys: Iterable[tuple[int, str]] = ()
    ) -> None:
        """A decoy is a length and a pattern. It starts and competes like a token, but is text."""
        self.by_text = {token.text: token for token in tokens if token.text}
        self._decoys = list(decoys)
        self._all_special = all(token.special for token in self.by_text.values())

    @property
    def word_characters(self) -> Ranges:
        """Those that may not touch a `single_word` token."""
        return members("word_characters")

    def may_match(self, parse_special: bool) -> bool:
        return bool(self.by_text) if parse_special else not self._all_special

    def find(self, text: str, parse_special: bool, *, widely: bool = False) -> Iterator[Found]:
        """Yield the tokens and the text between them.

        The whitespace that a token swallows is left out or, if `widely`, counts as part of it.
        """
        done = place = 0
        while self.may_match(parse_special) and (match := self._next_match(text, place)):
            start, end, token = match
            if token and token.special and not parse_special:
                place = end
            elif token and token.single_word and self._touches_word(text, start, end):
                place = start + 1
            else:
                before, after = start, end
                if token and token.lstrip:
                    before = done + len(text[done:start].rstrip(whitespace()))
                if token and token.rstrip:
                    after = _after_whitespace(text, end)
                if done < before:
                    yield Found(done, before, None)
                yield Found(before, after, token) if widely else Found(start, end, token)
                done = place = after
        if done < len(text):
            yield Found(done, len(text), None)

    def _touches_word(self, text: str, start: int, end: int) -> bool:
        neighbours = text[start - 1 : start] + text[end : end + 1]
        return any(contains(self.word_characters, character) for character in neighbours)

    def _next_match(self, text: str, place: int) -> Found | None:
        """Only the lengths that tokens have are tried, so thousands of them cost little more."""
        for first in self._first_characters.finditer(text, place):
            start = first.start()
            tries = (text[start : start + length] for length in self._lengths[first[0]])
            longest = next(filter(self.by_text.__contains__, tries), "")
            if self._decoys and (decoy := self._any_decoy.match(text, start)):
                longest = max(longest, decoy[0], key=len)
            if longest:
                return Found(start, start + len(longest), self.by_text.get(longest))
        return None

    @lazy
    def _lengths(self) -> Mapping[str, list[int]]:
        """Those of the tokens that start with each character, the longest first."""
        lengths = defaultdict(set)
        for text in self.by_text:
            lengths[text[0]].add(len(text))
        return {first: sorted(each, reverse=True) for first, each in lengths.items()}

    @lazy
    def _first_characters(self) -> re.Pattern[str]:
        return re.compile(f"[{re.escape(''.join(self._lengths))}]")

    @lazy
    def _any_decoy(self) -> re.Pattern[str]:
        # A regular expression takes the first alternative that fits, so the longest goes first.
        return re.compile("|".join(pattern for _, pattern in sorted(self._decoys, reverse=True)))


class OlderTokenFinder(TokenFinder):
    """`tokenizers` 0.23 lists all matches first, and only then looks at their flags.

    So a match that is passed over hides those that overlap it, and swallowed whitespace hides none.

    >>> tokens = [AddedToken("<s>", 1, rstrip=True), AddedToken("\\n", 2)]
    >>> [len([*each(tokens).find("<s>\\n", True)]) for each in (TokenFinder, OlderTokenFinder)]
    [1, 2]
    """

    @property
    def word_characters(self) -> Ranges:
        return _older_word_characters()

    def find(self, text: str, parse_special: bool, *, widely: bool = False) -> Iterator[Found]:
        done = place = swallowed = 0
        while self.may_match(parse_special) and (match := self._next_match(text, place)):
            start, place, token = match
            if not token or (token.special and not parse_special):
                continue
            if token.single_word and self._touches_word(text, start, place):
                continue
            before, after = start, place
            if token.lstrip:
                before = done + len(text[done:start].rstrip(whitespace()))
            if token.rstrip:
                after = swallowed = _after_whitespace(text, max(place, swallowed))
            if before >= after:  # it lies in whitespace that the last token has swallowed
                continue
            if done < before:
                yield Found(done, before, None)
            yield Found(before, after, token) if widely else Found(start, place, token)
            done = after
        if done < len(text):
            yield Found(done, len(text), None)


@cache
def _older_word_characters() -> Ranges:
    """Those of `\\w`, in Unicode 16."""
    return union(*map(ranges_of, ("Alphabetic", "M", "Nd", "Pc", "Join_Control")))


def _after_whitespace(text: str, place: int) -> int:
    while place < len(text) and text[place] in whitespace():
        place += 1
    return place
