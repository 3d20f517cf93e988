"""The page, as a file that fetches nothing, as a notebook's output, and as the server has it."""

import json
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template

from .lines import Line, lines_of, picture_of
from .view import View
from .visible import visible

ASSETS = Path(__file__).parent / "assets"
POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"
SCRIPTS = "dom.js", "layout.js", "drawing.js", "viewer.js"


def page(text: str, view: View) -> str:
    return _filled(
        title=f"tokenmirror explain: {escape(visible(text))}",
        policy=POLICY,
        header=f'<h1 dir="auto" tabindex="0">{escape(visible(text))}</h1>',
        content=_preformatted(lines_of(view.panels)),
        data={"views": [view.as_data()]},
        script="page.js",
    )


def live_page(text: str, views: Sequence[View], longest_text: int) -> str:
    """This one has a field for the text, and asks its own server to explain each new one."""
    return _filled(
        title="tokenmirror explain",
        policy=f"{POLICY}; connect-src 'self'",
        header=_asset("live.html"),
        content="<p>This page needs JavaScript.</p>",
        data={"text": text, "longestText": longest_text, "views": [v.as_data() for v in views]},
        script="live.js",
    )


def notebook_output(text: str, view: View) -> str:
    """The frame keeps styles and scripts apart. Where it is stripped, what follows it stays."""
    return Template(_asset("notebook.html")).substitute(
        page=escape(page(text, view)),
        ids=_preformatted([picture_of(view.panels[-1].steps[-1])]),
        steps=_preformatted(lines_of(view.panels)),
    )


def _filled(*, data: object, script: str, **html: str) -> str:
    return Template(_asset("explain.html")).substitute(
        html,
        style=_asset("explain.css"),
        script="\n".join(map(_asset, (*SCRIPTS, script))),
        # With no "<" in it, the data cannot end its element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _preformatted(lines: Iterable[Line]) -> str:
    tags = {"title": "<b>{}</b>", "piece": "<bdi>{}</bdi>", "new": "<b><bdi>{}</bdi></b>"}
    html = ("".join(tags.get(r, "{}").format(escape(text)) for text, r in line) for line in lines)
    # A notebook looks for no formulas in <pre>.
    return '<pre dir="ltr" style="white-space:pre-wrap;overflow-wrap:anywhere">{}</pre>'.format(
        "\n".join(html)
    )


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
