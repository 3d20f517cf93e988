"""`tokenmirror compare`."""

import json
import sys
from typing import Annotated, Any

import typer

from ..explain.visible import visible
from ..reference.formats.places import demo_names
from . import options
from .chips import print_chips, tokens
from .loading import Loading, with_loading_flags
from .several_models import KindsOption, load_each
from .terminal import describe, note

ModelsOption = Annotated[
    list[str] | None,
    typer.Option("--model", "-m", metavar="MODEL", help="Once for each. Default: the demos."),
]


@with_loading_flags
def compare(
    text: options.TextArgument = None,
    file: options.FileOption = None,
    models: ModelsOption = None,
    kinds: KindsOption = None,
    corrected: options.CorrectedOption = False,
    parse_special: options.ParseSpecialOption = False,
    add_special: options.AddSpecialOption = False,
    encoding: options.EncodingOption = "utf-8",
    as_json: options.JsonOption = False,
    *,
    loading: Loading,
) -> None:
    """Show one text under several models."""
    text = options.read_input(text, file, encoding)
    special = {"parse_special": parse_special, "add_special": add_special}
    names = models or demo_names()
    results: list[dict[str, Any]] = []
    for name, tokenizer in load_each(names, kinds, corrected, loading):
        try:
            ids, pieces = tokenizer.encode(text, **special), tokenizer.pieces(text, **special)
        except (ValueError, LookupError) as error:
            raise ValueError(f"{name}: {describe(error)}") from error
        results.append({"model": name, "kind": tokenizer.kind, "ids": ids, "pieces": pieces})
    if not models:
        note("using the small embedded models; choose real ones with --model")
    if as_json:
        print(json.dumps({"models": results}))
        return
    for result in results:
        print(f"\n{visible(result['model'])} ({result['kind']})")
        if sys.stdout.isatty():
            print_chips(result["pieces"], result["ids"])
        else:
            print(f"{tokens(len(result['ids']))}:", *map(visible, result["pieces"]))
