"""From the arguments of `load` to the source of a tokenizer."""

from collections.abc import Mapping
from typing import Any

from ..formats.folder.settings import CHAT_TEMPLATE
from ..formats.hub import HubRepository
from ..formats.model_file import PathLike
from ..formats.places import Place, locate, optional_file
from ..formats.sapnous_files import CONFIG
from ..formats.tiktoken import checked_special_tokens
from ..kinds import KINDS, check_kind, find_in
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
        source = saved._replace(
            corrected=corrected or saved.corrected,
            pattern=saved.pattern if pattern is None else pattern,
            special_tokens=saved.special_tokens if special_tokens is None else special_tokens,
        )
    else:
        kind, files, folder = find_in(place, kind)
        source = Source(kind, files, corrected, folder, pattern, special_tokens)
    return _with_chat_template(source, place)


def _with_chat_template(source: Source, place: Place) -> Source:
    """transformers 5 keeps it in a file of its own, beside tokenizer_config.json."""
    has_config = CONFIG in {*source.files, *source.folder, *source.passed_on}
    around = place.surroundings(KINDS[source.kind].needs[0]) if has_config else None
    if around and (file := optional_file(around, CHAT_TEMPLATE)):
        return source._replace(passed_on={**source.passed_on, CHAT_TEMPLATE: file})
    return source
