"""The stage that takes added tokens out of a text. algorithms/added_tokens.py finds them.

Two options follow transformers 4.33.3, on which Sapnous is built. Its search has a slip: when one
token ends inside another, as `b` does in `abc`, one wrong character may follow the inner token.
So `ab?c` is taken out too, and, being no token, is encoded as a text of its own:

>>> def parts(**options):
...     stage = AddedTokens((AddedToken("b", 1), AddedToken("abc", 2)), **options)
...     return [segment.text for segment in stage.apply(Segment.of("xab?c"), False)]
>>> parts(), parts(near_misses=True)
(['xa', 'b', '?c'], ['x', 'ab?c'])
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Self

from ..algorithms.added_tokens import AddedToken, Found, OlderTokenFinder, TokenFinder
from ..fork_safety import lazy
from .cutting import CutRule, after_visible, pairs_in
from .drawings.changes import added_tokens_panel
from .drawings.panel import Panel
from .segment import Segment
from .stage import Stage, in_surroundings
from .tokens import Entry

MOST_HARD_TOKENS = 40
LONGEST_TOKEN = 1024
"""In characters. The search may read this far ahead from each place in a text."""


@dataclass(frozen=True)
class AddedTokens(Stage):
    tokens: tuple[AddedToken, ...] = ()
    """Of two with the same text, the later is found."""
    near_misses: bool = False
    """Whether the search has transformers' slip."""
    strips_afterwards: bool = False
    """Whether tokens swallow whitespace only once all are found, and as `str.strip` sees it."""
    older: bool = False
    """Whether the search, and what `single_word` takes for a letter, are `tokenizers` 0.23's."""

    def __post_init__(self) -> None:
        for token in self.tokens:
            if len(token.text) > LONGEST_TOKEN:
                raise ValueError(
                    f"the added token {token.piece[:20]!r}… has {len(token.text):,} characters, "
                    f"and the limit is {LONGEST_TOKEN:,}"
                )

    @classmethod
    def special(cls, ids: Mapping[str, int]) -> Self:
        return cls(tuple(AddedToken(piece, id_, special=True) for piece, id_ in ids.items()))

    @lazy
    def by_text(self) -> Mapping[str, AddedToken]:
        return {token.text: token for token in self.tokens if token.text}

    @lazy
    def decoys(self) -> list[tuple[int, str]]:
        """The length and the pattern of each near miss, such as `ab?c` in the example above."""
        return list(_near_misses(self.by_text)) if self.near_misses else []

    @lazy
    def finder(self) -> TokenFinder:
        tokens = self.tokens
        if self.strips_afterwards:
            tokens = tuple(token._replace(lstrip=False, rstrip=False) for token in tokens)
        return (OlderTokenFinder if self.older else TokenFinder)(tokens, self.decoys)

    def may_match(self, parse_special: bool) -> bool:
        return self.finder.may_match(parse_special)

    def apply(self, segment: Segment, parse_special: bool) -> list[Segment]:
        found = list(self.finder.find(segment.text, parse_special))
        if self.strips_afterwards:
            found = self._stripped(segment.text, found)
        return self.parted(segment, found)

    @staticmethod
    def parted(segment: Segment, found: Iterable[Found]) -> list[Segment]:
        return [
            segment.slice(start, end, token and Entry(token.piece, token.id))
            for start, end, token in found
        ]

    def _stripped(self, text: str, found: list[Found]) -> list[Found]:
        """A neighbour that is a token loses its whitespace too, and may so stop being a token."""

        def judged(start: int, end: int) -> Found:
            return Found(start, end, self.by_text.get(text[start:end]))

        found = [judged(start, end) for start, end, _ in found]
        for index, (_, _, token) in enumerate(found):
            if token and token.lstrip and index > 0:
                start, end, _ = found[index - 1]
                found[index - 1] = judged(start, start + len(text[start:end].rstrip()))
            if token and token.rstrip and index + 1 < len(found):
                start, end, _ = found[index + 1]
                found[index + 1] = judged(end - len(text[start:end].lstrip()), end)
        return [each for each in found if each.start < each.end]

    def explain(self, text: str, parse_special: bool) -> Panel:
        """Draw the tokens that are found, and the special ones that stay text."""
        whole = Segment.of(text, traced=True)
        return added_tokens_panel(text, self.apply(whole, parse_special), self.apply(whole, True))

    def cut_rule(self, later: CutRule, parse_special: bool) -> CutRule | None:
        if not self.may_match(parse_special):
            return later
        if self.decoys:
            return None
        # If no token holds `ab` or ends with `a`, then no match covers `a`, whatever surrounds it.
        # So the same tokens are found on each side, and `single_word` sees `a` either way.
        inside, last = pairs_in(self.by_text), {text[-1] for text in self.by_text}
        swallows = any(token.lstrip or token.rstrip for token in self.tokens)
        rule = after_visible(later) if swallows else later
        return lambda a, b: a not in last and (a, b) not in inside and rule(a, b)

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        ordinary = (token.piece for token in self.tokens if not token.special)
        return in_surroundings(islice(ordinary, MOST_HARD_TOKENS))


def _near_misses(tokens: Collection[str]) -> Iterator[tuple[int, str]]:
    for token in tokens:
        # The shortest start of this token at whose end some token ends.
        prefixes = (token[:end] for end in range(1, len(token) + 1))
        head = next(p for p in prefixes if any(p[start:] in tokens for start in range(len(p))))
        if head not in tokens:
            right_characters = {other[len(head)] for other in tokens if other.startswith(head)}
            wrong_character = f"[^{re.escape(''.join(right_characters))}]"
            yield len(token) + 1, re.escape(head) + wrong_character + re.escape(token[len(head) :])
