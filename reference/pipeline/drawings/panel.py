"""What an explanation is made of. Every algorithm is drawn alike: bars under a row of cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..segment import end_to_end

Look = Literal["kept", "new", "tried"]


class Bar(NamedTuple):
    start: int
    end: int
    label: str
    look: Look = "kept"
    detail: str = ""
    """A rank, a score or an id."""


class Step(NamedTuple):
    """One picture."""

    cells: str
    """One character a cell."""
    bars: list[Bar]
    note: str = ""


@dataclass(frozen=True)
class Panel:
    """The pictures of one stage. Panels with the same title are shown as one."""

    title: str
    about: str
    steps: list[Step] = field(default_factory=list)


def bars_of(pieces: Sequence[str], new: Iterable[int] = ()) -> list[Bar]:
    """Lay pieces end to end. Those at the indexes `new` stand out."""
    marked = set(new)
    return [
        Bar(start, end, pieces[index], "new" if index in marked else "kept")
        for index, (start, end) in enumerate(end_to_end(pieces))
    ]


def words_panel(words: Sequence[str]) -> Panel:
    about = "The text is split into words. No piece reaches across the end of one."
    return Panel("Words", about, [Step("".join(words), bars_of(words))])
