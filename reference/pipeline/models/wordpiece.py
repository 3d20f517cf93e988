"""WordPiece, as BERT and CPM-2 have it. algorithms/wordpiece.py explains it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass

import regex

from ...algorithms.wordpiece import PREFIX, Match, WordPiece
from ...fork_safety import lazy
from ..drawings.panel import Panel
from ..drawings.tries import too_long_step, try_steps
from ..tokens import Token
from .base import Model

find_chinese = regex.compile("[\u4e00-\u9fff]").search


@dataclass(frozen=True, eq=False, repr=False)
class WordPieceModel(Model):
    """Of the fallback it uses only the unknown piece, which it must have."""

    _: KW_ONLY
    prefix: str = PREFIX
    longest_word: float = math.inf
    """In characters. A longer word is one unknown piece."""
    unknown_by_character: bool = False
    """Whether only a character without a piece is unknown, as in CPM-2, and not its whole word."""
    chinese_has_no_prefix: bool = False
    """Whether a piece with Chinese in it is the same wherever it stands, as in CPM-2."""

    def __post_init__(self) -> None:
        if self.fallback.unknown is None or self.fallback.byte_entries:
            raise ValueError("WordPiece needs an unknown piece, and cannot fall back on bytes")

    def continued(self, substring: str) -> str:
        """Spell a substring that does not start its word."""
        is_bare = self.chinese_has_no_prefix and find_chinese(substring)
        return substring if is_bare else self.prefix + substring

    @lazy
    def _wordpiece(self) -> WordPiece:
        return WordPiece(self.vocab, self.continued)

    def matches(self, word: str) -> list[Match]:
        """Return the word's pieces, with None for each unknown one."""
        all_unknown = [Match(0, len(word), None)]
        if len(word) > self.longest_word:
            return all_unknown
        matches = []
        for match in self._wordpiece.matches(word):
            if match.piece is None and not self.unknown_by_character:
                return all_unknown
            matches.append(match)
        return matches

    def tokenize(self, word: str) -> list[Token]:
        tokens = []
        for start, end, piece in self.matches(word):
            if piece is None:
                tokens += self.fallback.tokens(word[start:end], start)
            else:
                tokens.append(Token(piece, self.vocab[piece], start, end))
        return tokens

    def missing(self, piece: str) -> Exception:
        if self.unknown_by_character:
            return KeyError(f"the vocabulary has no {piece!r}")  # as CPM-2 raises
        return super().missing(piece)

    def without_affixes(self, piece: str) -> str:
        return piece.removeprefix(self.prefix) or piece

    def continues_word(self, piece: str) -> bool:
        return piece.removeprefix(self.prefix) not in (piece, "")

    def explain(self, word: str) -> Panel:
        about = "From left to right, the longest piece that fits is taken."
        if self.prefix:
            about += " Inside a word, a piece has a prefix, which is no part of the text."
        unknown = self.fallback.entries[0].piece
        if len(word) > self.longest_word:
            return Panel("WordPiece", about, [too_long_step(word, self.longest_word, unknown)])
        by_character = self.unknown_by_character
        steps = try_steps(word, self._wordpiece, unknown, unknown_by_character=by_character)
        return Panel("WordPiece", about, list(steps))

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        if self.longest_word < 1000:
            yield from ("a" * int(self.longest_word + more) for more in (0, 1))
        yield from super().hard_texts(examples)
