"""`tokenmirror explain`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import reference
from . import options
from .output_file import STANDARD_OUTPUT, check_writable, save
from .terminal import note, visible

if TYPE_CHECKING:
    from ..reference.explain.stages import Stage

HtmlOption = Annotated[
    Path | None,
    typer.Option("--html", metavar="FILE", help="Write a page that steps through it instead."),
]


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
) -> None:
    """Show each stage of encoding a short text."""
    from ..reference.explain import explain as stages_for
    from .explain_page import page

    text = options.read_input(text, file, encoding)
    with options.tokenizer_for(model, kind, corrected) as tokenizer:
        readable = reference.Tokenizer(tokenizer.kind, tokenizer._files, corrected)
        stages = stages_for(readable, text, parse_special=parse_special, add_special=add_special)
        if html is not None:
            model_files = [part.name for part in tokenizer._files.values()]
            check_writable(html, inputs=[file, *model_files] if file else model_files)
            save(html, page(text, model or options.DEMO, stages))
    if html is None:
        print_stages(stages)
    elif html != STANDARD_OUTPUT:
        note(f"wrote {html}")


def print_stages(stages: "list[Stage]") -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for stage in stages:
        console.print(Text.assemble("\n", (stage.title, "bold"), "  ", (stage.about, "dim")))
        for step in stage.steps:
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
