"""Work that waits for its first use, in ways that survive a fork.

A forked child has only the thread that forked. A lock that another thread held at that moment is
never released there, so the child hangs when it next needs it.
"""

import os
from collections.abc import Callable
from threading import RLock
from typing import Any, Generic, Self, TypeVar, overload

Value = TypeVar("Value")

NO_FORK = RLock()
"""A fork waits for this. Hold it around an import, or a library's set-up, which take locks."""

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=NO_FORK.acquire, after_in_parent=NO_FORK.release, after_in_child=NO_FORK.release
    )


class lazy(Generic[Value]):
    """Like `functools.cached_property`, which in Python 3.11 holds a lock while it computes.

    Without one, two threads may both compute the value. They then both get the first result.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...

    @overload
    def __get__(self, instance: object, owner: type) -> Value: ...

    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:
            return self
        return vars(instance).setdefault(self._compute.__name__, self._compute(instance))
