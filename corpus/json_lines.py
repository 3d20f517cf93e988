"""Taking a document out of a line of JSON."""

import json
from collections.abc import Iterable
from itertools import islice

from ..reference.bulk import Bytes
from . import sizes
from .records import BadRecordError, LengthLimit

JSON_TYPES = {dict: "an object", list: "a list", str: "a string", bool: "true or false"}
FIELDS_SHOWN = 8


def field_of(line: str, field: str) -> str:
    """Return the text in the line's field.

    >>> field_of('{"id": 7, "body": "Hello"}', "text")
    Traceback (most recent call last):
    tokenmirror.corpus.records.BadRecordError: no field 'text'; it has 'id', 'body'
    """
    try:
        record = json.loads(line.removeprefix("\ufeff"))  # as files joined by `cat` have it
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.pos + 1}"
        if line.lstrip().startswith("[") or line.strip() == "{":
            cause += "; JSON Lines has one object a line, with no list around them"
        raise BadRecordError(f"not one whole JSON value: {cause}") from None
    except (ValueError, RecursionError) as error:
        raise BadRecordError(f"JSON that cannot be read: {error}") from None
    if not isinstance(record, dict):
        raise BadRecordError(f"{_type_of(record)}, where JSON Lines has one object a line")
    if field not in record:
        raise BadRecordError(f"no field {field!r}; it has {listed(record)}")
    if not isinstance(text := record[field], str):
        raise BadRecordError(f"the field {field!r} is {_type_of(record[field])}, not a string")
    return text


def whole_line(blocks: Iterable[Bytes]) -> memoryview:
    """Join a long line, since JSON is parsed in one piece."""
    line, limit = bytearray(), LengthLimit()
    for block in blocks:
        line += block
        if limit.is_passed_by(line):
            raise BadRecordError(f"a line of JSON of over {sizes.LONGEST_UNCUT:,} characters")
    return memoryview(line)


def listed(fields: Iterable[str]) -> str:
    return ", ".join(repr(name[:40]) for name in islice(fields, FIELDS_SHOWN)) or "none"


def _type_of(value: object) -> str:
    return "null" if value is None else JSON_TYPES.get(type(value), "a number")
