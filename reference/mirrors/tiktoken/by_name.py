"""Encodings by name. The names, the files and their cache are those of the installed tiktoken."""

from typing import Any, TypeVar

from ...fork_safety import NO_FORK

Encoding = TypeVar("Encoding")

_MADE: dict[tuple[type, str], Any] = {}


def library() -> Any:
    try:
        with NO_FORK:
            import tiktoken
            import tiktoken.load
    except ImportError as error:
        raise ImportError(
            "the names and files of encodings come from tiktoken; install tokenmirror's extra "
            "`tiktoken`"
        ) from error
    return tiktoken


def get_encoding(kind: type[Encoding], name: str) -> Encoding:
    if not (isinstance(name, str) and (kind, name) in _MADE):
        made = kind(**_arguments(name))
        _MADE.setdefault((kind, name), made)
    encoding: Encoding = _MADE[kind, name]
    return encoding


def is_registered(encoding: Any) -> bool:
    return _MADE.get((type(encoding), encoding.name)) is encoding


def _arguments(name: str) -> dict[str, Any]:
    tiktoken = library()
    with NO_FORK:  # it takes a lock, and imports its plugins
        is_known = name in tiktoken.list_encoding_names()
    if is_known and name not in tiktoken.registry.ENCODINGS:
        return dict(tiktoken.registry.ENCODING_CONSTRUCTORS[name]())
    theirs = tiktoken.get_encoding(name)  # which it has made already, or else raises for
    keys = "pat_str", "mergeable_ranks", "special_tokens"
    return {"name": theirs.name} | {key: getattr(theirs, f"_{key}") for key in keys}
