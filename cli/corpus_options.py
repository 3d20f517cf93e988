"""The options of the commands that read a corpus, and their progress bar."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated

import typer

from .system import END_OF_INPUT, with_wildcards_expanded
from .terminal import note

ESCAPE = re.compile(r"\\(?:[nrtf0\\]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4})")


class OnError(StrEnum):
    STOP = "stop"
    SKIP = "skip"


InputsArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="INPUT...", help="Files, compressed or not, and folders. Default: standard input."
    ),
]
LinesOption = Annotated[bool, typer.Option("--lines", help="Each line is a document.")]
SeparatorOption = Annotated[
    str | None, typer.Option(metavar="TEXT", help=r"What divides documents, such as '\n\n'.")
]
FieldOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Read JSON Lines, Parquet or Arrow; this field is the text."),
]
OnErrorOption = Annotated[OnError, typer.Option(help="What a bad record does.")]
ThreadsOption = Annotated[int | None, typer.Option(metavar="N", help="Default: one for each CPU.")]


def input_names(inputs: list[str] | None) -> list[str]:
    return with_wildcards_expanded(inputs) if inputs else ["-"]


def unescaped(separator: str | None) -> str | None:
    return separator and ESCAPE.sub(
        lambda found: found[0].encode().decode("unicode_escape"), separator
    )


@contextmanager
def progress_bar(inputs: list[str]) -> Iterator[Callable[[int, int | None], None] | None]:
    """Show one on a terminal, unless the input is being typed there."""
    is_typed = "-" in inputs and sys.stdin is not None and sys.stdin.isatty()
    if is_typed:
        note(f"reading standard input; end it with {END_OF_INPUT}")
    if is_typed or not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = [
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TransferSpeedColumn(),
        progress.TimeRemainingColumn(),
    ]
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
