"""`tokenmirror tokenize`."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated

import typer

from ..explain.visible import visible
from ..reference import tokenize_files
from . import options
from .loading import Loading, with_loading_flags
from .terminal import note

ESCAPE = re.compile(r"\\(?:[nrtf0\\]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4})")


class OnError(StrEnum):
    STOP = "stop"
    SKIP = "skip"


@with_loading_flags
def tokenize(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="INPUT...", help="Files, gzipped or not, and folders. Default: standard input."
        ),
    ] = None,
    *,
    prefix: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="PREFIX",
            help="Write PREFIX.ids.npy, PREFIX.offsets.npy and PREFIX.manifest.json.",
        ),
    ],
    model: options.ModelOption = None,
    kind: options.KindOption = None,
    corrected: options.CorrectedOption = False,
    lines: Annotated[bool, typer.Option("--lines", help="Each line is a document.")] = False,
    separator: Annotated[
        str | None, typer.Option(metavar="TEXT", help=r"What parts documents, such as '\n\n'.")
    ] = None,
    field: Annotated[
        str | None, typer.Option(metavar="NAME", help="Read JSON Lines; this field is the text.")
    ] = None,
    encoding: options.EncodingOption = "utf-8",
    eos: Annotated[bool, typer.Option("--eos", help="End each document with the EOS id.")] = False,
    parse_special: options.ParseSpecialOption = False,
    add_special: options.AddSpecialOption = False,
    on_error: Annotated[OnError, typer.Option(help="What a bad record does.")] = OnError.STOP,
    threads: Annotated[
        int | None, typer.Option(metavar="N", help="Default: one for each CPU.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    as_json: options.JsonOption = False,
    loading: Loading,
) -> None:
    """Tokenize a corpus into numpy arrays. By default each file is one document."""
    inputs = inputs or ["-"]
    is_typed = "-" in inputs and sys.stdin.isatty()
    if is_typed:
        note("reading standard input; end it with Ctrl-D")
    with (
        options.tokenizer_for(model, kind, corrected, loading) as tokenizer,
        _progress_bar(is_shown=sys.stderr.isatty() and not is_typed) as progress,
    ):
        manifest = tokenize_files(
            tokenizer,
            inputs,
            prefix,
            lines=lines,
            separator=separator and ESCAPE.sub(_unescaped, separator),
            field=field,
            encoding=encoding,
            eos=eos,
            parse_special=parse_special,
            add_special=add_special,
            on_error=on_error.value,
            threads=threads,
            scheduler=scheduler,
            progress=progress,
        )
    counts = ", ".join(f"{name} {manifest[name]:,}" for name in ("documents", "ids", "skipped"))
    print(json.dumps(manifest) if as_json else f"{visible(prefix)}.ids.npy: {counts}")


def _unescaped(escape: re.Match[str]) -> str:
    return escape[0].encode().decode("unicode_escape")


@contextmanager
def _progress_bar(*, is_shown: bool) -> Iterator[Callable[[int, int | None], None] | None]:
    if not is_shown:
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
