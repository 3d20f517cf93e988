"""The page of `explain --html`: one file, which fetches nothing."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template

from ..reference.pipeline.drawings.panel import Panel, Step
from .visible import visible

ASSETS = Path(__file__).parent / "assets"


def page(text: str, model: str, panels: Sequence[Panel]) -> str:
    data = [
        {"title": panel.title, "about": panel.about, "steps": list(map(_plain, panel.steps))}
        for panel in panels
    ]
    html, style, script = (
        (ASSETS / f"explain.{suffix}").read_text(encoding="utf-8")
        for suffix in ("html", "css", "js")
    )
    return Template(html).substitute(
        text=escape(visible(text)),
        model=escape(visible(model)),
        style=style,
        script=script,
        # With no "<" in it, the data cannot end its element.
        stages=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _plain(step: Step) -> dict[str, object]:
    bars = [bar._replace(label=_shown(bar.label)) for bar in step.bars]
    return {"cells": list(map(_shown, step.cells)), "bars": bars, "note": visible(step.note)}


def _shown(text: str) -> str:
    return visible(text).replace(" ", "␣")
