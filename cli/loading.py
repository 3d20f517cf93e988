"""The flags for the rest of `load`'s options, which every command that takes a model has."""

import inspect
import json
import re
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

Loading = dict[str, Any]
"""Keywords for `load`."""


def with_loading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the parameters of `_loading` in place of the command's own `loading`."""
    flags, own = inspect.signature(_loading).parameters, inspect.signature(command)

    @wraps(command)
    def run(**given: Any) -> None:
        loading = _loading(**{name: given.pop(name) for name in flags})
        command(**given, loading=loading)

    kept = [each for name, each in own.parameters.items() if name != "loading"]
    run.__signature__ = own.replace(parameters=[*kept, *flags.values()])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in [*kept, *flags.values()]}
    return run


def _loading(
    *,
    pattern: Annotated[
        str | None, typer.Option(metavar="REGEX", help="What a rank file's model splits by.")
    ] = None,
    special_tokens: Annotated[
        list[str] | None,
        typer.Option(
            "--special-tokens",
            "--special-token",
            metavar="TOKEN=ID",
            help="For a rank file. Once for each, or all in a JSON object.",
        ),
    ] = None,
    revision: Annotated[
        str | None, typer.Option(metavar="NAME", help="A branch, tag or commit on the Hub.")
    ] = None,
    subfolder: Annotated[
        str | None, typer.Option(metavar="PATH", help="Where the model lies in its repository.")
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(
            "--token", metavar="TOKEN", help="For the Hub. Default: HF_TOKEN or the login."
        ),
    ] = None,
    local_files_only: Annotated[
        bool, typer.Option("--local-files-only", help="Use only the Hub's cache.")
    ] = False,
) -> Loading:
    return {
        "pattern": pattern,
        "special_tokens": parse_special_tokens(special_tokens) if special_tokens else None,
        "revision": revision,
        "subfolder": subfolder,
        "token": token,
        "local_files_only": local_files_only,
    }


def parse_special_tokens(arguments: list[str]) -> dict[str, int]:
    """
    >>> parse_special_tokens(["<a=b>=7", '{"<c>": 8, "<d>": 9}'])
    {'<a=b>': 7, '<c>': 8, '<d>': 9}
    """
    tokens: dict[str, int] = {}
    for argument in arguments:
        if pair := re.fullmatch(r"(?s)(.+)=([0-9]{1,20})", argument):
            tokens[pair[1]] = int(pair[2])
            continue
        try:
            given = json.loads(argument)
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, dict) or not all(type(id_) is int for id_ in given.values()):
            raise ValueError(
                f"--special-tokens takes TOKEN=ID, or a JSON object of ids, not {argument[:40]!r}"
            )
        tokens |= given
    return tokens
