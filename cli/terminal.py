"""The notes and errors on standard error."""

import sys

from ..explain.visible import visible


def note(message: str) -> None:
    """Write one line to standard error."""
    print(f"tokenmirror: {visible(message)}", file=sys.stderr)


def describe(error: BaseException) -> str:
    return " ".join([_cause(error), *(f"({line})" for line in getattr(error, "__notes__", []))])


def _cause(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, KeyError) and error.args:  # whose str() adds quotes
        return str(error.args[0])
    return str(error) or type(error).__name__
