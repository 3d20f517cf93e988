"""`tokenmirror explain`."""

from pathlib import Path
from typing import Annotated

import typer

from ..explain import explain as panels_for
from ..explain.page import page
from ..explain.visible import visible
from ..reference.pipeline.drawings.panel import Panel
from ..reference.tokenizer import pipeline_of, source_of
from . import options
from .loading import Loading, with_loading_flags
from .output_file import STANDARD_OUTPUT, check_writable, save
from .terminal import note

HtmlOption = Annotated[
    Path | None,
    typer.Option("--html", metavar="FILE", help="Write a page that steps through it instead."),
]


@with_loading_flags
def explain(
    text: options.TextArgument = None,
    file: options.FileOption = None,
    model: options.ModelOption = None,
    kind: options.KindOption = None,
    corrected: options.CorrectedOption = False,
    parse_special: options.ParseSpecialOption = False,
    add_special: options.AddSpecialOption = False,
    encoding: options.EncodingOption = "utf-8",
    html: HtmlOption = None,
    *,
    loading: Loading,
) -> None:
    """Show each stage of encoding a short text."""
    text = options.read_input(text, file, encoding)
    with options.tokenizer_for(model, kind, corrected, loading) as tokenizer:
        pipeline = pipeline_of(tokenizer)
        panels = panels_for(pipeline, text, parse_special=parse_special, add_special=add_special)
        if html is not None:
            model_files = source_of(tokenizer).paths
            check_writable(html, inputs=[file, *model_files] if file else model_files)
            save(html, page(text, model or options.DEMO, panels))
    if html is None:
        print_panels(panels)
    elif html != STANDARD_OUTPUT:
        note(f"wrote {html}")


def print_panels(panels: list[Panel]) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for panel in panels:
        console.print(Text.assemble("\n", (panel.title, "bold"), "  ", (panel.about, "dim")))
        for step in panel.steps:
            line = Text("  ")
            for bar in step.bars:
                if bar.look != "tried":
                    label = visible(bar.label).replace(" ", "␣")
                    line.append(label, "black on bright_yellow" if bar.look == "new" else "")
                    line.append(f"({bar.detail}) " if bar.detail else " ", "cyan")
            if step.note:
                line.append(("  " if len(line) > 2 else "") + visible(step.note), "dim")
            line.rstrip()
            console.print(line)
