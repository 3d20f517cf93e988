"""One text under one model, and the form in which the page's script gets it."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from ..reference.pipeline import Token
from ..reference.pipeline.drawings.notes import Note, Quote
from ..reference.pipeline.drawings.panel import Panel, Step
from .visible import visible


class View(NamedTuple):
    model: str
    tokens: Sequence[Token] = ()
    panels: Sequence[Panel] = ()
    error: str = ""
    """Why the model refuses the text, if it does."""

    def as_data(self) -> dict[str, object]:
        return {
            "model": visible(self.model),
            "error": visible(self.error),
            "tokens": [(shown(t.piece), t.id, t.start, t.end) for t in self.tokens],
            "stages": [
                {"title": panel.title, "about": panel.about, "steps": [*map(_step, panel.steps)]}
                for panel in self.panels
            ],
        }


def shown(text: str) -> str:
    r"""Make every character of a piece take up room, even a space or a lone accent.

    >>> print(shown("a \n"), ascii(shown("\u0301")))
    a␣\n '\u25cc\u0301'
    """
    text = visible(text).replace(" ", "␣")
    return "◌" + text if text and unicodedata.category(text[0]).startswith("M") else text


def _step(step: Step) -> dict[str, object]:
    data: dict[str, object] = {
        "cells": [*map(shown, step.cells)],
        "bars": [bar._replace(label=shown(bar.label)) for bar in step.bars],
        "note": _note(step.note),
        "listing": visible(step.listing),
        "places": step.places,
    }
    if step.table:
        headings, rows, left_out = step.table
        data["table"] = {
            "headings": headings,
            "rows": [(_note(name), values, wins) for name, values, wins in rows],
            "leftOut": left_out,
        }
    return data


def _note(note: Note) -> list[str | list[str]]:
    """A quote is a list of one text."""
    return [[shown(part)] if isinstance(part, Quote) else part for part in note]
