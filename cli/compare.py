"""`tokenmirror compare`."""

import json
import sys
from itertools import cycle
from typing import Annotated, Any

import typer

from ..explain.visible import visible
from ..reference.finding import find_source
from ..reference.formats.places import demo_names
from ..reference.kinds import KINDS
from . import options
from .chips import print_chips, tokens
from .loading import Loading, with_loading_flags
from .terminal import describe, note

ModelsOption = Annotated[
    list[str] | None,
    typer.Option("--model", "-m", metavar="MODEL", help="Once for each. Default: the demos."),
]
KindsOption = Annotated[
    list[str] | None,
    typer.Option("--kind", metavar="KIND", help="Once for all models, or once for each."),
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
    each_kind: list[str | None] = [*kinds] if kinds else [None]
    if len(each_kind) not in (1, len(names)):
        raise ValueError(f"give --kind once, or once for each of the {len(names)} models")
    results: list[dict[str, Any]] = []
    chosen = list(zip(names, cycle(each_kind)))
    for (name, kind), own in zip(chosen, _loading_for_each(chosen, loading), strict=True):
        tokenizer = options.load_tokenizer(name, kind, corrected, own)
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


def _loading_for_each(chosen: list[tuple[str, str | None]], loading: Loading) -> list[Loading]:
    """A pattern and special tokens go to the models that take them. If none does, all refuse."""
    common = {key: loading[key] for key in loading.keys() - {"pattern", "special_tokens"}}
    if loading["pattern"] is None and loading["special_tokens"] is None:
        return [loading] * len(chosen)
    takes = [
        bool(KINDS[find_source(name, kind=kind, **common).kind].options) for name, kind in chosen
    ]
    return [loading if each or not any(takes) else common for each in takes]
