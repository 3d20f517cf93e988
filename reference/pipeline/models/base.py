"""What a model is, and what it does with text that its vocabulary lacks."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..cutting import CutRule
from ..drawings.notes import counted, say
from ..drawings.panel import Panel, Step, bars_of
from ..drawings.unknown import fallback_steps
from ..segment import end_to_end
from ..stage import Stage
from ..tokens import Entry, Token

BYTE_PIECES = tuple(f"<0x{byte:02X}>" for byte in range(256))


class MissingPieceError(ValueError):
    def __str__(self) -> str:
        return f"Piece is not in vocabulary: {self.args[0]}"


@dataclass(frozen=True)
class Fallback:
    """Text without a piece becomes its bytes, or else the unknown piece, or else nothing.

    >>> as_bytes = [Entry(piece, id_) for id_, piece in enumerate(BYTE_PIECES)]
    >>> [token.piece for token in Fallback(byte_entries=as_bytes).tokens("é", 0)]
    ['<0xC3>', '<0xA9>']
    """

    unknown: Entry | None = None
    byte_entries: Sequence[Entry | None] = ()
    """256 of them, or none. Text with a byte that is None is unknown as a whole."""

    @property
    def entries(self) -> list[Entry]:
        return [entry for entry in (self.unknown, *self.byte_entries) if entry]

    def tokens(self, text: str, start: int) -> list[Token]:
        """`start` is where the text lies in its word."""
        if self.byte_entries:
            places = [(at, byte) for at, c in enumerate(text, start) for byte in c.encode()]
            tokens = [Token(*e, at, at + 1) for at, b in places if (e := self.byte_entries[b])]
            if len(tokens) == len(places):
                return tokens
        return [Token(*self.unknown, start, start + len(text))] if self.unknown else []


@dataclass(frozen=True, eq=False, repr=False)
class Model(Stage, ABC):
    vocab: Mapping[str, int]
    """The pieces that text can match."""
    fallback: Fallback = field(default=Fallback(), kw_only=True)

    @abstractmethod
    def tokenize(self, word: str) -> list[Token]:
        """Return the word's tokens, each with its place in the word."""

    def look_up(self, pieces: Sequence[str]) -> list[Token]:
        """Return the tokens for pieces that spell a word, falling back for unknown ones."""
        tokens = []
        for piece, (start, end) in zip(pieces, end_to_end(pieces), strict=True):
            if piece in self.vocab:
                tokens.append(Token(piece, self.vocab[piece], start, end))
            else:
                tokens += self.fallback.tokens(piece, start)
        return tokens

    def missing(self, piece: str) -> Exception:
        """Return the error for a piece that came out without an id."""
        return MissingPieceError(piece)

    def without_affixes(self, piece: str) -> str:
        """Return a piece less what marks it as the continuation or the end of a word."""
        return piece

    def continues_word(self, piece: str) -> bool:
        """Whether the piece is marked as one that does not start a word."""
        return False

    def cut_rule(self) -> CutRule | None:
        """Return where a word may be cut."""
        return None

    def prefix_rule(self) -> CutRule | None:
        """Return where a word may be cut if only the tokens before the cut matter."""
        return self.cut_rule()

    def explain(self, word: str) -> Panel:
        """Draw how a word becomes pieces."""
        tokens = self.tokenize(word)
        steps = self.explain_fallback(word, tokens)
        if not steps:
            note = say("The vocabulary spells {} with " + counted(len(tokens), "piece") + ".", word)
            steps = [Step(word, bars_of(tokens, "new"), note)]
        return Panel("Pieces", "Each word is looked up in the vocabulary.", steps)

    def explain_fallback(self, word: str, tokens: Sequence[Token]) -> list[Step]:
        """Draw why some of these tokens are bytes or the unknown piece, or are missing."""
        return list(fallback_steps(word, tokens, self.fallback.unknown, self.fallback.byte_entries))

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        # A piece that repeats one character overlaps itself, so the order of equals decides.
        for text in examples.values():
            if len(text) > 1 and len(set(text)) == 1:
                yield from (f"x{text}{text[0] * more}x" for more in (1, 2, 5))
