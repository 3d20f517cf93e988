"""What the readers of Parquet and Arrow share: pyarrow, its files and its errors."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from ..reference.fork_safety import NO_FORK
from .inputs import Input

Reach = Callable[[int], None]
"""Is told about how far into the file the reading has come."""


@contextmanager
def opened(source: Input) -> Iterator[Any]:
    """Not mapped: that would count as memory, and crash if the file shrank."""
    pyarrow = imported("pyarrow")
    assert source.path
    name = os.fsencode(source.path)  # pyarrow takes a `str` only if it is valid Unicode
    try:
        with pyarrow.OSFile(name) as file:
            yield file
    except pyarrow.ArrowMemoryError as error:  # as when a size in the file is wrong
        raise ValueError(f"{source.name} is damaged, or too large for memory: {error}") from None
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        if getattr(error, "errno", None):
            raise
        raise damaged(source, " ".join(str(error).split())) from None


def damaged(source: Input, why: str) -> ValueError:
    return ValueError(f"{source.name} is a cut-off or damaged {source.format.name} file: {why}")


def imported(module: str) -> Any:
    try:
        with NO_FORK:
            return import_module(module)
    except ImportError as error:
        need = "Parquet and Arrow files need pyarrow; install tokenmirror's extra `parquet`"
        raise ImportError(need) from error
