"""What a call returned or raised, as JSON that keeps container types, dtypes and shapes."""

import hashlib
import json
import warnings
from collections.abc import Mapping

LONGEST_KEPT_WHOLE = 300  # characters of JSON


def outcome(call):
    """Return `{"returns": ...}`, with a digest for a long value, or `{"raises": name}`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            value = plain(call())
    except Exception as error:
        builtin = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
        return {"raises": builtin.__name__}
    written = json.dumps(value)
    if len(written) <= LONGEST_KEPT_WHOLE:
        return {"returns": json.loads(written)}
    return {"starts": written[:40], "sha256": hashlib.sha256(written.encode()).hexdigest()[:24]}


def plain(value):
    if hasattr(value, "dtype"):
        library, dtype = type(value).__module__, str(value.dtype).removeprefix("torch.")
        return {library: dtype, "shape": list(value.shape), "values": plain(value.tolist())}
    if isinstance(value, Mapping):
        return {"mapping": sorted(([plain(k), plain(v)] for k, v in value.items()), key=repr)}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [plain(item) for item in value]}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, bool):  # which would otherwise equal 0 or 1
        return {"bool": value}
    if value is None or isinstance(value, int | float | str):
        return value
    raise SystemExit(f"a {type(value).__name__} cannot be recorded")


def result_or_error(call, *args, **kwargs):
    """Return what two halves must agree on: the value, or the exception's type and message."""
    try:
        return plain(call(*args, **kwargs))
    except Exception as error:
        return type(error), str(error)
