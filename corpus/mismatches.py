"""Noticing that a text input is not in the stated encoding, or not in the stated form.

Nothing here changes how an input is read. What would give garbage is an error, and what could be
meant is a warning.
"""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from . import sizes
from .formats import NotTextError
from .options import InputOptions

MARKS = {  # UTF-32's come first, since one of them starts with one of UTF-16's
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
    codecs.BOM_UTF8: "UTF-8",
}
JSON_NAME = re.compile(r"\.(json|jsonl|ndjson)(\.(gz|zstd?|xz|bz2))?$", re.IGNORECASE)
BINARY_NAME = re.compile(r"\.(zstd?|xz|bz2|parquet|arrow|feather)$", re.IGNORECASE)
JSON_START = re.compile(r'\s*\{\s*"')
LIST_OF_LINES = re.compile(r"\s*\[\s*\{.*\},[ \t\r]*\n\s*\{")
HOLE = re.compile("\0{16,}")
"""As a crash leaves in a file of text. It spoils one record, and says nothing of the others."""
CHARACTERS_A_NUL = 32
"""UTF-16 has a NUL for each space and line end, and so more than one in this many characters."""
CHARACTERS_A_BAD_BYTE = 10
"""Binary data fails to decode more often than once in this many characters."""


class Note(NamedTuple):
    """A warning about an input."""

    name: str
    """Of the input."""
    cause: str
    """The same words for all inputs that have it, so that a thousand need not be listed."""


def check_head(name: str, head: bytes, options: InputOptions) -> list[Note]:
    """Judge an input's first bytes, after any decompression."""
    _check_mark(name, head, options.encoding)
    if head.startswith(b"\x93NUMPY"):  # such as the output of an earlier run
        raise NotTextError(f"{name} is a numpy array, and not text; leave it out of the inputs")
    try:
        text = _start_of(head, options.encoding, "replace").removeprefix("\ufeff")
    except UnicodeError as error:  # what a codec raises past the handler
        raise not_in_encoding(name, options, error) from None
    are_nuls_meant = "\0" in (options.separator or "")
    # Skipping would keep the scraps that happen to decode. With --field, none would pass as JSON.
    if (options.lines or options.separator) and not are_nuls_meant and _is_binary(head, text):
        raise not_in_encoding(name, options, "it is binary, or UTF-16 with no byte-order mark")
    # Skipping would keep only the last object, which has no comma after it.
    if options.field is not None and LIST_OF_LINES.match(text):
        raise ValueError(
            f"{name} is a JSON list; JSON Lines has one object a line, with no list around them"
        )
    separator = options.record_separator or ""
    if "\n" in separator and "\n" not in text and "\r" in text.strip("\r"):
        raise ValueError(f"{name} ends its lines with CR alone; save it with LF")
    causes = list(_doubts(name, head, text, options))
    if not are_nuls_meant and _has_many_nuls(text):
        causes.append("is full of NULs; if it is UTF-16, give --encoding utf-16-le or utf-16-be")
    return [Note(name, cause) for cause in causes]


def check_name_of_plain(name: str) -> list[Note]:
    """Judge an input that is neither compressed nor a table. It may be a failed download."""
    cause = "is read as plain text, since its bytes are not what its name says"
    return [Note(name, cause)] if BINARY_NAME.search(name) else []


def not_in_encoding(name: str, options: InputOptions, why: object) -> ValueError:
    return ValueError(f"{name} is not {options.encoding}: {why}; name its encoding with --encoding")


def _check_mark(name: str, head: bytes, encoding: str) -> None:
    if not (mark := next(filter(head.startswith, MARKS), None)):
        return
    with suppress(UnicodeError):
        if mark.decode(encoding) in ("", "\ufeff"):
            return
    raise NotTextError(
        f"{name} is not {encoding}: it starts with the byte-order mark of {MARKS[mark]}; "
        f"give --encoding {MARKS[mark].lower()}"
    )


def _has_many_nuls(text: str) -> bool:
    nuls = text.count("\0")
    return nuls > 1 and nuls * CHARACTERS_A_NUL > len(text)


def _is_binary(head: bytes, text: str) -> bool:
    """`text` has U+FFFD for each part of `head` that could not be decoded."""
    bad = text.count("\ufffd") - head.count("\ufffd".encode())
    if bad <= 0 or "\0" not in text:
        return False
    text = HOLE.sub("\0", text)
    return _has_many_nuls(text) or bad * CHARACTERS_A_BAD_BYTE > len(text)


def _doubts(name: str, head: bytes, text: str, options: InputOptions) -> Iterator[str]:
    if not options.is_utf8 and _looks_like_utf8(head, text):
        yield f"looks like UTF-8, but is read as {options.encoding}, as --encoding says"
    if options.field is None and (JSON_NAME.search(name) or _looks_like_json_lines(head, text)):
        yield "is read as plain text; for JSON Lines give --field"


def _looks_like_utf8(head: bytes, as_stated: str) -> bool:
    try:
        as_utf8 = _start_of(head, "utf-8", "strict")
    except UnicodeError:
        return False
    # Some encodings, such as ISO-2022-JP, rightly give other text for ASCII, but keep its lines.
    loses_lines = "\n" in as_utf8 and "\n" not in as_stated
    return "\0" not in as_utf8 and (loses_lines or not as_utf8.isascii())


def _looks_like_json_lines(head: bytes, text: str) -> bool:
    if not JSON_START.match(text):
        return False
    line, newline, _ = text.lstrip().partition("\n")
    if not newline and len(head) == sizes.HEAD:
        return True  # a first line too long to see whole
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def _start_of(head: bytes, encoding: str, errors: str) -> str:
    """Decode it, but for a last character that may be cut off."""
    return codecs.getincrementaldecoder(encoding)(errors).decode(head)
