"""Loading several models for one command."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Annotated

import typer

from ..reference.kinds import KINDS
from ..reference.storage.finding import find_source
from ..reference.tokenizer import Tokenizer
from .loading import Loading
from .options import load_tokenizer

KindsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--kind",
        metavar="KIND",
        help=f"One of {', '.join(KINDS)}. Once for all models, or once for each.",
    ),
]


def load_each(
    names: Sequence[str], kinds: Sequence[str] | None, corrected: bool, loading: Loading
) -> Iterator[tuple[str, Tokenizer]]:
    each_kind: list[str | None] = [*kinds] if kinds else [None]
    if len(each_kind) not in (1, len(names)):
        raise ValueError(f"give --kind once, or once for each of the {len(names)} models")
    chosen = list(zip(names, cycle(each_kind)))
    for (name, kind), own in zip(chosen, _loading_for_each(chosen, loading), strict=True):
        yield name, load_tokenizer(name, kind, corrected, own)


def _loading_for_each(chosen: list[tuple[str, str | None]], loading: Loading) -> list[Loading]:
    """A pattern and special tokens go to the models that take them. If none does, all refuse."""
    common = {key: loading[key] for key in loading.keys() - {"pattern", "special_tokens"}}
    if loading["pattern"] is None and loading["special_tokens"] is None:
        return [loading] * len(chosen)
    takes = [
        bool(KINDS[find_source(name, kind=kind, **common).kind].options) for name, kind in chosen
    ]
    return [loading if each or not any(takes) else common for each in takes]
