"""The `tokenmirror` command. Nothing here is for import: the interface is the command line."""

# ruff: noqa: E402
import gc

# The imports leave no garbage, and to search them for it would slow a short run.
gc.disable()

import sys
import warnings
from typing import Annotated

import typer

from .check import check
from .compare import compare
from .decode import decode
from .encode import count, encode
from .explain import explain
from .output_file import abandon_output
from .system import is_broken_pipe, prepare_output
from .terminal import describe, note
from .tokenize import tokenize
from .train import train
from .vectors import vectors

gc.freeze()
gc.enable()

__all__ = ["main"]

MISTAKE = 2

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(encode)
app.command()(decode)
app.command()(count)
app.command()(tokenize)
app.command()(train)
app.command()(explain)
app.command()(compare)
app.command()(check)
app.command()(vectors)


@app.callback(invoke_without_command=True)
def overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Exact tokenizers. Try: tokenmirror encode "Hello, world" """
    if version:
        from importlib import metadata

        print(metadata.version("tokenmirror"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    """Run the command. A user's mistake ends it with one line and the status 2."""
    warnings.showwarning = lambda message, *_, **__: note(f"warning: {message}")
    if sys.stdout is None:
        note("error: standard output is closed")
        sys.exit(MISTAKE)
    prepare_output()
    try:
        # On Windows, typer would replace *, ~ and %NAME% even in a text that is to be encoded.
        status = app(prog_name="tokenmirror", standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except (ValueError, LookupError, OSError, ImportError, MemoryError) as error:
        abandon_output()
        if is_broken_pipe(error):  # as after `| head`
            sys.exit(1)
        note(f"error: {describe(error)}")
        status = MISTAKE
    except Exception as error:
        if not hasattr(error, "format_message"):  # typer does not export its usage errors' class
            raise
        note(f"error: {error.format_message()} (see --help)")
        status = MISTAKE
    sys.exit(status)
