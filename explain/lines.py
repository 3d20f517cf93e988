"""An explanation as lines of text: for `print`, a terminal, and a page without scripts."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import Literal

from ..reference.pipeline.drawings.notes import Note, Quote, Table
from ..reference.pipeline.drawings.panel import Panel, Step
from .view import shown
from .visible import visible

Role = Literal["title", "prose", "piece", "new", "detail", "space"]
Line = list[tuple[str, Role]]


def as_text(panels: Iterable[Panel]) -> str:
    return "\n".join("".join(text for text, _ in line) for line in lines_of(panels))


def lines_of(panels: Iterable[Panel]) -> Iterator[Line]:
    for index, panel in enumerate(panels):
        if index:
            yield []
        yield [(panel.title, "title"), ("  ", "space"), (panel.about, "prose")]
        for step in panel.steps:
            if picture := picture_of(step):
                yield [("  ", "space"), *picture]
            words = [_note(step.note), *_table(step.table)]
            if step.listing:
                words.append([(visible(step.listing), "piece")])
            yield from ([("      ", "space"), *line] for line in words)


def picture_of(step: Step) -> Line:
    """The bars that lost are left out, since the note and the table name the best of them."""
    line: Line = []
    last_span = None
    for bar in sorted(step.bars, key=lambda bar: bar.start):
        if bar.look == "tried" or (bar.look == "dropped" and not step.rewrites):
            continue
        line.append((" ", "space"))
        if step.rewrites and bar.look != "kept" and (bar.start, bar.end) != last_span:
            line += *_piece(step.cells[bar.start : bar.end]), ("→", "prose")
        last_span = bar.start, bar.end
        if bar.look != "dropped":
            line += _piece(bar.label, "new" if bar.look == "new" else "piece")
        if bar.detail:
            line.append((f"({bar.detail})", "detail"))
    return line[1:]


def _piece(text: str, role: Role = "piece") -> Line:
    """After right-to-left text comes a left-to-right mark, or its neighbours would swap places."""
    text = shown(text)
    is_reversed = any(unicodedata.bidirectional(c) in ("R", "AL", "AN") for c in text)
    return [(text, role), ("\u200e", "space")] if is_reversed else [(text, role)]


def _note(note: Note) -> Line:
    line: Line = []
    for part in note:
        if isinstance(part, Quote):
            line += ("“", "prose"), *_piece(part), ("”", "prose")
        else:
            line.append((part, "prose"))
    return line


def _table(table: Table | None) -> Iterator[Line]:
    """One line for all rows but the winner's, which the note has given."""
    if not table or not (rows := [row for row in table.rows if not row.wins]):
        return
    line: Line = [("It beats " if len(rows) < len(table.rows) else "", "prose")]
    for index, row in enumerate(rows):
        numbers = ", ".join(map(" ".join, zip(table.headings[1:], row.values, strict=True)))
        line += [(", " if index else "", "prose"), *_note(row.name), (f" ({numbers})", "prose")]
    yield [*line, (f", and {table.left_out} more." if table.left_out else ".", "prose")]
