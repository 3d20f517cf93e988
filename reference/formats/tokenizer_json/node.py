"""One JSON object of the file, read field by field. What is wrong or unknown is named."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self, Type, TypeVar  # noqa: UP035  # Node has a member named `type`

from ..model_file import ModelFile

Ready = TypeVar("Ready")

_REQUIRED: Any = object()
_NAMES = {
    bool: "true or false",
    int: "a whole number",
    str: "a string",
    list: "a list",
    dict: "an object",
}


def whole(value: Any) -> Any:
    """Some JSON writers spell 1 as 1.0."""
    return int(value) if type(value) is float and value.is_integer() else value


class Node:
    def __init__(self, file: ModelFile, path: str, fields: Any) -> None:
        self.file, self.path, self.fields = file, path, fields
        self._read = {"type"}
        if not isinstance(fields, dict):
            raise self.error(f"must be an object, not {fields!r:.40}")

    @property
    def type(self) -> Any:
        return self.get("type", str)

    def get(self, key: str, kind: Any, default: Any = _REQUIRED) -> Any:
        """Return a field of a type, or one of a tuple of choices. Null counts as absent."""
        self._read.add(key)
        value = whole(self.fields.get(key))
        if value is None:
            if default is _REQUIRED:
                raise self.error(f"has no {key}")
            return default
        if isinstance(kind, tuple):
            if value not in kind:
                raise self.unsupported(f"{key} {value!r:.40}")
        elif type(value) is not kind or (kind is int and value < 0):
            raise self.error(f"must have {_NAMES[kind]} as its {key}, not {value!r:.40}")
        return value

    def option(self, key: str, kind: Any, default: Any) -> Any:
        """Like `get`, for a field that `tokenizers` takes as absent if it has another type."""
        if type(value := whole(self.fields.get(key))) is kind or value is None:
            return self.get(key, kind, default)
        self._read.add(key)
        self.ignores(f"{value!r:.40} as the {key}", f"it must be {_NAMES[kind]}")
        return default

    def ready(self, key: str, kind: Type[Ready]) -> Ready | None:  # noqa: UP006
        """Return a long list if it has already been read into this type, as `fast` does in C."""
        if not isinstance(value := self.fields.get(key), kind):
            return None
        self._read.add(key)
        return value

    def character(self, key: str) -> str:
        if len(value := self.get(key, str)) != 1:
            raise self.error(f"must have one character as its {key}, not {value!r:.40}")
        return str(value)

    def child(self, key: str) -> Self | None:
        fields = self.get(key, dict, None)
        return None if fields is None else type(self)(self.file, self._below(key), fields)

    def children(self, key: str) -> list[Self]:
        items = enumerate(self.get(key, list, []))
        return [type(self)(self.file, f"{self._below(key)}[{i}]", item) for i, item in items]

    def members(self, key: str, list_key: str) -> list[Self]:
        """Return the component under a key, or if it is a Sequence, the ones in it."""
        child = self.child(key)
        return child._flattened(list_key) if child else []

    @contextmanager
    def all_read(self, *ignored: str) -> Iterator[None]:
        """Name any field that the block does not read, since its author may have meant it."""
        yield
        if unread := self.fields.keys() - self._read - set(ignored):
            what = f"the option {min(unread)!r:.40}"
            if not self.path:  # where it would be a whole component
                raise self.unsupported(what)
            self.ignores(what, "`tokenizers` does not know it either")

    def ignores(self, what: str, why: str) -> None:
        warnings.warn(f"{self._has(what)}, which is ignored: {why}", stacklevel=2)

    def error(self, problem: str) -> ValueError:
        return self.file.error(f"is not a valid tokenizer: {self.path or 'it'} {problem}")

    def unsupported(self, what: str = "") -> ValueError:
        what = what or f"the type {self.type!r:.40}"
        return ValueError(f"{self._has(what)}, which is not supported")

    def _has(self, what: str) -> str:
        return f"{self.file.name} has {what}" + (f" in its {self.path}" if self.path else "")

    def _flattened(self, list_key: str) -> list[Self]:
        if self.type != "Sequence":
            return [self]
        with self.all_read():
            return [
                node for child in self.children(list_key) for node in child._flattened(list_key)
            ]

    def _below(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key
