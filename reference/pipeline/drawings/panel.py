"""What an explanation is made of. Every algorithm is drawn alike: bars under a row of cells."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..segment import Span
from ..tokens import Token
from .notes import Note, Table

LONGEST_PART = 24
"""In cells. A longer word is worked through in parts, so that each picture fits a screen."""

Look = Literal["new", "dropped", "kept", "tried"]
"""What this step makes, what it removes, what stands from before, and a candidate that lost."""


class Bar(NamedTuple):
    start: int
    end: int
    label: str
    look: Look = "kept"
    detail: str = ""
    """A rank, a score or an id."""
    row: int | None = None
    """If None, the first that has room."""


class Step(NamedTuple):
    """One picture, and why it is so."""

    cells: str
    """One character a cell."""
    bars: list[Bar]
    note: Note
    table: Table | None = None
    listing: str = ""
    """Something to copy, such as a pattern or the ids."""
    rewrites: bool = False
    """Whether the bars are what their cells turn into, and not parts of them."""
    offset: int = 0
    """Where the cells start in their word, if they are only a part of it."""
    places: Sequence[Span] = ()
    """Where the cells stand in the user's text. `explain` fills it in."""

    def cropped(self, start: int, end: int) -> "Step":
        """Show only these cells, and the bars that lie on them."""
        inside = (bar for bar in self.bars if start <= bar.start and bar.end <= end)
        bars = [bar._replace(start=bar.start - start, end=bar.end - start) for bar in inside]
        return self._replace(cells=self.cells[start:end], bars=bars, offset=self.offset + start)


@dataclass(frozen=True)
class Panel:
    """The pictures of one stage. Neighbours with the same title are shown as one."""

    title: str
    about: str
    steps: list[Step] = field(default_factory=list)


def bars_of(tokens: Iterable[Token], look: Look = "kept") -> list[Bar]:
    return [Bar(token.start, token.end, token.piece, look) for token in tokens]


def highlighted(bars: list[Bar]) -> list[Bar]:
    """A step that changes nothing is about all that it shows."""
    if any(bar.look in ("new", "dropped") for bar in bars):
        return bars
    return [bar._replace(look="new") for bar in bars]


def gaps(spans: Iterable[Span], length: int) -> Iterator[Span]:
    """Yield what the spans, which are in order, leave uncovered."""
    done = 0
    for start, end in [*spans, (length, length)]:
        if done < start:
            yield done, start
        done = max(done, end)


def parts(length: int, cuts: Collection[int], best: Collection[int] = ()) -> Iterator[Span]:
    """Divide a word at some of the `cuts`, and where possible at the `best` of them.

    >>> list(parts(50, cuts=range(0, 50, 10), best=[10]))
    [(0, 10), (10, 30), (30, 50)]
    """
    start = 0
    while length - start > LONGEST_PART:
        later = sorted(cut for cut in {*cuts, length} if cut > start)
        near = [cut for cut in later if cut <= start + LONGEST_PART] or later[:1]
        end = ([cut for cut in near if cut in best] or near)[-1]
        yield start, end
        start = end
    if start < length:
        yield start, length
