"""A piece with its id: in the vocabulary, and in a text."""

from typing import NamedTuple

NO_WORD = -1


class Entry(NamedTuple):
    """A line of the vocabulary."""

    piece: str
    id: int | None
    """None for a piece that the vocabulary should have, but lacks. To encode it is an error."""


class Token(NamedTuple):
    """An entry, and the characters that it stands for."""

    piece: str
    id: int | None
    start: int
    end: int
    word: int = NO_WORD
    """If traced, the number of its word in the text. An added token counts as a word."""
