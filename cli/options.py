"""The options that commands share, and what they lead to: a tokenizer and a text."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from .. import reference
from ..reference.kinds import KINDS
from .loading import Loading
from .system import END_OF_INPUT
from .terminal import note

DEMO = "demo-bpe"
DEMO_NOTE = f"using the small embedded model {DEMO}; choose a real one with --model"
NO_CORE_NOTE = "the C core is not installed; using the reference, which is slower"

ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        metavar="MODEL",
        help=f"A folder, a file, a Hugging Face Hub id or an embedded demo. Default: {DEMO}.",
    ),
]
KindOption = Annotated[
    str | None,
    typer.Option(
        "--kind", metavar="KIND", help=f"One of {', '.join(KINDS)}. Default: by the model's files."
    ),
]
CorrectedOption = Annotated[
    bool,
    typer.Option("--corrected", help="Repair the known faults of the model's original tokenizer."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
FileOption = Annotated[
    Path | None, typer.Option("--file", "-f", metavar="FILE", help="Read the input from this file.")
]
EncodingOption = Annotated[
    str, typer.Option("--encoding", metavar="NAME", help="Of the file or standard input.")
]
TextArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="TEXT",
        help="Default: --file, or else standard input. Put -- before one that starts with a dash.",
    ),
]
ParseSpecialOption = Annotated[
    bool, typer.Option("--parse-special", help="Read a special token's spelling as its id.")
]
AddSpecialOption = Annotated[
    bool, typer.Option("--add-special", help="Add what the model expects around a text.")
]


def model_or_demo(model: str | None) -> str:
    if model is None:
        note(DEMO_NOTE)
    return DEMO if model is None else model


@contextmanager
def tokenizer_for(
    model: str | None, kind: str | None, corrected: bool, loading: Loading
) -> Iterator[reference.Tokenizer]:
    """Lend the chosen tokenizer. The note on the demo follows, or joins an error's one line."""
    try:
        yield load_tokenizer(DEMO if model is None else model, kind, corrected, loading)
    except Exception as error:
        if model is None:
            error.add_note(DEMO_NOTE)
        raise
    if model is None:
        note(DEMO_NOTE)


def load_tokenizer(
    model: str, kind: str | None, corrected: bool, loading: Loading
) -> reference.Tokenizer:
    return _quickest_load()(model, kind=kind, corrected=corrected, **loading)


@cache
def _quickest_load() -> Callable[..., reference.Tokenizer]:
    try:
        from .. import fast
    except ImportError:
        note(NO_CORE_NOTE)
        return reference.load
    return fast.load


def read_input(argument: str | None, file: Path | None, encoding: str) -> str:
    """Return the argument, the file or standard input, with its line ends and without a BOM."""
    if argument is not None and file is not None:
        raise ValueError("give the input as an argument or with --file, not both")
    if argument is not None:
        if re.search("[\udc80-\udcff]", argument):  # how Python keeps bytes that it cannot read
            raise ValueError(
                f"the argument is not {sys.getfilesystemencoding()}; give the text on standard "
                "input, and name its encoding with --encoding"
            )
        if os.path.isfile(argument):  # noqa: PTH113  # Path refuses a text too long for a name
            note("taking the argument itself as the input; to read that file, use --file")
        return argument
    from_stdin = file is None or str(file) == "-"
    if from_stdin and sys.stdin is None:
        raise ValueError("standard input is closed; give the input as an argument or with --file")
    if from_stdin and sys.stdin.isatty():
        note(f"reading standard input; end it with {END_OF_INPUT}")
    data = sys.stdin.buffer.read() if from_stdin or file is None else file.read_bytes()
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        from ..corpus.formats import TEXT, format_of

        where = "standard input" if from_stdin else file
        if (found := format_of(data)) != TEXT:
            raise ValueError(f"{where} is {found.name}, but plain text is needed") from None
        raise ValueError(
            f"{where} is not {encoding}: {error.reason} at byte {error.start}; "
            "name its encoding with --encoding"
        ) from None
