"""The words beside a picture. Quoted text stays apart from ours, so that a page can isolate it.

>>> note = say("{} is no piece.", "☃") + say(" Nor are {}.", listed(["a", "b", "c"]))
>>> "".join(note), [part for part in note if isinstance(part, Quote)]
('☃ is no piece. Nor are a, b, c.', ['☃', 'a', 'b', 'c'])
"""

from collections.abc import Sequence
from typing import NamedTuple

LONGEST_QUOTE = 24
MOST_ROWS = 5


class Quote(str):
    """Text of the user's or the model's, such as a word or a piece."""


Note = tuple[str, ...]


def say(sentence: str, *values: str | Note) -> Note:
    """Fill each `{}` with a text, which is quoted, or with another note."""
    first, *others = sentence.split("{}")
    parts = [first]
    for value, after in zip(values, others, strict=True):
        parts += (Quote(shortened(value, LONGEST_QUOTE)),) if isinstance(value, str) else value
        parts.append(after)
    return tuple(part for part in parts if part or isinstance(part, Quote))


def listed(texts: Sequence[str], separator: str = ", ") -> Note:
    return say(separator.join(["{}"] * len(texts)), *texts)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


class Row(NamedTuple):
    name: Note
    values: tuple[str, ...]
    wins: bool = False


class Table(NamedTuple):
    """The candidates of one step, with the numbers that decide between them."""

    headings: tuple[str, ...]
    rows: Sequence[Row]
    left_out: int = 0

    @staticmethod
    def of(headings: tuple[str, ...], rows: Sequence[Row]) -> "Table":
        """Keep the first few rows, so that a small screen has room for them."""
        return Table(headings, rows[:MOST_ROWS], len(rows[MOST_ROWS:]))
