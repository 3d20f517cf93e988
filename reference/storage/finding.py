"""From the arguments of `load` to the source of a tokenizer."""

from collections.abc import Mapping
from typing import Any

from ..formats.hub import HubRepository
from ..formats.model_file import PathLike
from ..formats.places import locate
from ..formats.tiktoken import checked_special_tokens
from ..kinds import check_kind, find_in
from .saved import find_saved
from .source import Source


def find_source(
    model: PathLike,
    *,
    kind: str | None = None,
    corrected: bool = False,
    pattern: str | None = None,
    special_tokens: Mapping[str, int] | None = None,
    **hub_options: Any,
) -> Source:
    """An option that is given takes the place of the one that a tokenizer was saved with."""
    check_kind(kind)
    place = locate(model, **hub_options)
    if hub_options.get("revision") and not isinstance(place, HubRepository):
        raise ValueError(f"{model} is on this machine, and only the Hub has a revision")
    if pattern is not None and not isinstance(pattern, str):
        raise TypeError(f"the pattern must be a str, not {type(pattern).__name__}")
    if special_tokens is not None:
        special_tokens = checked_special_tokens(special_tokens)
    if (saved := find_saved(place)) and kind in (None, saved.kind):
        return saved._replace(
            corrected=corrected or saved.corrected,
            pattern=saved.pattern if pattern is None else pattern,
            special_tokens=saved.special_tokens if special_tokens is None else special_tokens,
        )
    kind, files, folder = find_in(place, kind)
    return Source(kind, files, corrected, folder, pattern, special_tokens)
