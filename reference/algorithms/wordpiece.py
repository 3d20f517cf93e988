"""WordPiece: spell a word with the longest pieces that the vocabulary has, from left to right.

At each position, try the longest substring first and shorten it until the vocabulary has it. No
choice is ever taken back. Inside a word a substring is spelled with `##` before it, so that the
`able` of `unable` and the word `able` are different pieces.

>>> wordpiece = WordPiece({"u", "un", "able", "##a", "##able", "##s"}, continued="##{}".format)
>>> [match.piece for match in wordpiece.matches("unables")]
['un', '##able', '##s']

    unables     tries unable, unabl, unab, una, and takes un
      ables     tries ##ables, and takes ##able
          s     takes ##s

Where no piece starts, one character is passed over. What becomes of it is the tokenizer's choice:
CPM-2 gives one unknown piece for the character, and BERT gives one for the whole word.

>>> [tuple(match) for match in wordpiece.matches("u?s")]
[(0, 1, 'u'), (1, 2, None), (2, 3, '##s')]
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..fork_safety import lazy

PREFIX = "##"


class Match(NamedTuple):
    start: int
    end: int
    piece: str | None


@dataclass(frozen=True)
class WordPiece:
    vocab: Collection[str]
    continued: Callable[[str], str]
    """How the vocabulary spells a substring that does not start its word."""

    @lazy
    def longest_piece(self) -> int:
        return max(map(len, self.vocab), default=0)

    def matches(self, word: str) -> Iterator[Match]:
        """Yield the word's pieces. A character at which no piece starts has the piece None."""
        start = 0
        while start < len(word):
            known = (match for match in self.tries(word, start) if match.piece in self.vocab)
            match = next(known, Match(start, start + 1, None))
            yield match
            start = match.end

    def tries(self, word: str, start: int) -> Iterator[Match]:
        """Spell each substring from `start` that is short enough for a piece, the longest first."""
        for end in range(min(len(word), start + self.longest_piece), start, -1):
            substring = word[start:end]
            yield Match(start, end, self.continued(substring) if start else substring)
