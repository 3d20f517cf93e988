"""`tokenmirror decode`."""

import json
import re
import sys
from typing import Annotated

import typer

from ..explain.visible import visible
from . import options
from .loading import Loading, with_loading_flags

IdsArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="IDS", help="Default: --file, or else standard input."),
]


@with_loading_flags
def decode(
    ids: IdsArgument = None,
    file: options.FileOption = None,
    model: options.ModelOption = None,
    kind: options.KindOption = None,
    corrected: options.CorrectedOption = False,
    encoding: options.EncodingOption = "utf-8",
    as_json: options.JsonOption = False,
    *,
    loading: Loading,
) -> None:
    """Print the text for ids, parted by spaces or commas, or as `encode --json` prints them."""
    numbers = parse_ids(options.read_input(" ".join(ids) if ids else None, file, encoding))
    with options.tokenizer_for(model, kind, corrected, loading) as tokenizer:
        text = tokenizer.decode(numbers)
    if as_json:
        print(json.dumps({"text": text}))
    elif sys.stdout.isatty():
        print(visible(text.replace("\r\n", "\n"), keep="\n\t\xa0\u200c\u200d\u3000"))
    else:  # the exact bytes, so that `encode | decode` gives a file back
        sys.stdout.buffer.write(text.encode())


def parse_ids(written: str) -> list[int]:
    """Read ids as people and programs write them.

    >>> parse_ids("1 2"), parse_ids("[1, 2]"), parse_ids('{"ids": [1, 2]}')
    ([1, 2], [1, 2], [1, 2])
    """
    written = written.strip()
    if written.startswith("{"):
        try:
            written = json.dumps(json.loads(written)["ids"])
        except (json.JSONDecodeError, KeyError, RecursionError):
            raise ValueError(
                'the input starts with "{", but is no JSON object with "ids"'
            ) from None
    words = written.removeprefix("[").removesuffix("]").replace(",", " ").split()
    if wrong := next((word for word in words if not re.fullmatch("-?[0-9]{1,20}", word)), None):
        raise ValueError(f"{wrong[:40]!r} is not an id; give whole numbers, as in: 72 105")
    return list(map(int, words))
