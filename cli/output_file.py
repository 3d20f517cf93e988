"""Files that a command writes. An earlier file stays whole until the new one is complete."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..reference.formats.model_file import PathLike, write_text
from .system import is_broken_pipe

STANDARD_OUTPUT = Path("-")


def check_writable(path: Path, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse now what would otherwise fail only after all the work."""
    if path == STANDARD_OUTPUT:
        return
    if path.is_dir():
        raise ValueError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ValueError(f"cannot write {path}: permission denied")
    if any(path.resolve() == Path(source).resolve() for source in inputs):
        raise ValueError(f"will not write over {path}, which is also an input")


def save(path: Path, text: str) -> None:
    try:
        if path == STANDARD_OUTPUT:
            sys.stdout.buffer.write(text.encode())
            sys.stdout.buffer.flush()
        elif path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(text.encode())
        else:
            write_text(path.resolve(), text)
    except OSError as error:
        if is_broken_pipe(error):
            raise
        raise ValueError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def even_if_unread() -> Iterator[None]:
    """Go on if the reader of standard output has gone, as after `| head`."""
    try:
        yield
    except OSError as error:
        if not is_broken_pipe(error):
            raise
        abandon_output()


def abandon_output() -> None:
    """Keep Python from failing at the same write again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
