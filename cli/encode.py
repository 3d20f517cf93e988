"""`tokenmirror encode` and `tokenmirror count`."""

import json
import sys

from . import options
from .chips import print_chips
from .loading import Loading, with_loading_flags


@with_loading_flags
def encode(
    text: options.TextArgument = None,
    file: options.FileOption = None,
    model: options.ModelOption = None,
    kind: options.KindOption = None,
    corrected: options.CorrectedOption = False,
    parse_special: options.ParseSpecialOption = False,
    add_special: options.AddSpecialOption = False,
    encoding: options.EncodingOption = "utf-8",
    as_json: options.JsonOption = False,
    *,
    loading: Loading,
) -> None:
    """Print a text's ids. On a terminal, show each piece above its id."""
    text = options.read_input(text, file, encoding)
    special = {"parse_special": parse_special, "add_special": add_special}
    with options.tokenizer_for(model, kind, corrected, loading) as tokenizer:
        ids = tokenizer.encode(text, **special)
    if as_json:
        print(json.dumps({"ids": ids, "pieces": tokenizer.pieces(text, **special)}))
    elif sys.stdout.isatty():
        print_chips(tokenizer.pieces(text, **special), ids)
    else:
        print(" ".join(map(str, ids)))


@with_loading_flags
def count(
    text: options.TextArgument = None,
    file: options.FileOption = None,
    model: options.ModelOption = None,
    kind: options.KindOption = None,
    corrected: options.CorrectedOption = False,
    parse_special: options.ParseSpecialOption = False,
    add_special: options.AddSpecialOption = False,
    encoding: options.EncodingOption = "utf-8",
    as_json: options.JsonOption = False,
    *,
    loading: Loading,
) -> None:
    """Print how many ids a text has."""
    text = options.read_input(text, file, encoding)
    with options.tokenizer_for(model, kind, corrected, loading) as tokenizer:
        total = tokenizer.count(text, parse_special=parse_special, add_special=add_special)
    print(json.dumps({"count": total}) if as_json else total)
