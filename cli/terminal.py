"""Writing users' text so that it stays text, and the notes and errors on standard error."""

import sys


def visible(text: str, keep: str = "") -> str:
    r"""Spell out each character that a terminal would obey or hide, except those in `keep`.

    >>> print(visible("a\x1b[2J\n\u202e"))
    a\x1b[2J\n\u202e
    """
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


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
