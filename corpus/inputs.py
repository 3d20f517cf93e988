"""Finding the input files."""

import os
import stat
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..reference.fork_safety import lazy
from ..reference.formats.model_file import PathLike
from . import sizes

STANDARD_INPUT = "-"
# A tar file even decodes, headers and all. Of the others, `on_error="skip"` would keep scraps.
PACKED_NAMES = (".tar", ".tar.gz", ".tgz", ".zip", ".7z", ".bz2", ".xz", ".zst", ".parquet")


@dataclass(frozen=True)
class Input:
    """A file, or the lines of one that lie between two offsets."""

    name: str
    """How errors refer to it."""
    path: Path | None
    """Absolute. None is standard input."""
    size: int | None = None
    """In bytes. A pipe has none."""
    modified: int = 0
    start: int = 0
    end: int | None = None

    @property
    def length(self) -> int:
        return (self.end or self.size or 0) - self.start

    @lazy
    def lines_before(self) -> int:
        """Only an error needs this, so only an error pays for it."""
        if not (self.path and self.start):
            return 0
        with self.path.open("rb") as file:
            lengths = (min(left, sizes.BLOCK) for left in range(self.start, 0, -sizes.BLOCK))
            return sum(file.read(length).count(b"\n") for length in lengths)


def find_inputs(given: PathLike | Iterable[PathLike], outputs: Container[Path]) -> list[Input]:
    """List the files in the order given, and those of a folder by name. `outputs` are resolved."""
    found = []
    for each in [given] if isinstance(given, str | os.PathLike) else given:
        if each == STANDARD_INPUT:
            found.append(Input("standard input", None))
            continue
        if each == "":
            raise ValueError("the name of an input is empty")
        path = Path(each).expanduser()
        if path.resolve() in outputs:
            raise ValueError(f"{path} is both an input and an output")
        files = list(_files_in(path, outputs, ())) if path.is_dir() else [path]
        if not files:
            raise ValueError(f"the folder {path} holds no files")
        found += map(_input_at, files)
    if not found:
        raise ValueError("there is no input")
    return found


def _files_in(folder: Path, outputs: Container[Path], above: tuple[Path, ...]) -> Iterator[Path]:
    real = folder.resolve()
    if real in above:
        raise ValueError(f"{folder} is a link to a folder that holds it")
    for name in sorted(path.name for path in folder.iterdir()):
        if name.startswith(".") or real / name in outputs:
            continue
        if (path := folder / name).is_dir():
            yield from _files_in(path, outputs, (*above, real))
        else:
            yield path


def _input_at(path: Path) -> Input:
    status = path.stat()
    if path.name.lower().endswith(PACKED_NAMES):
        raise ValueError(f"{path} is packed; unpack it to text or JSON Lines, which may be gzipped")
    size = status.st_size if stat.S_ISREG(status.st_mode) else None
    return Input(str(path), path.absolute(), size, status.st_mtime_ns)
