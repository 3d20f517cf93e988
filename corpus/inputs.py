"""Finding the input files."""

import os
import stat
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..reference.formats.model_file import PathLike
from . import formats
from .formats import Format
from .snapshot import Snapshot

STANDARD_INPUT = "-"
ARCHIVE_NAMES = (".tar", ".tar.gz", ".tgz", ".zip", ".7z")  # an old tar file has no signature


@dataclass(frozen=True)
class Input:
    """A file or a pipe, or a portion of a file that holds whole records."""

    number: int
    """Its place among the job's files, from 0."""
    name: str
    """How messages refer to it."""
    path: Path | None = None
    """Absolute. None is standard input."""
    snapshot: Snapshot | None = None
    """A pipe has none, and its format shows only when it is read."""
    format: Format = formats.TEXT
    argument: int = 0
    """Which of the given names led to it. The files of a folder have the same."""
    may_be_skipped: bool = False
    """Whether it is just one record of its folder, in a job that skips bad records."""
    start: int = 0
    end: int | None = None
    row_groups: range | None = None
    """Those in a portion of a Parquet file. Its `start` and `end` then only measure progress."""

    @property
    def size(self) -> int | None:
        return self.snapshot.size if self.snapshot else None

    @property
    def stop(self) -> int:
        return (self.size or 0) if self.end is None else self.end

    def has_grown(self) -> bool:
        """Raise if the file has changed in any other way since it was found."""
        return bool(self.path and self.snapshot and self.snapshot.has_grown(self.path, self.name))


def find_inputs(
    given: PathLike | Iterable[PathLike],
    outputs: Container[Path] = (),
    *,
    skips_files: bool = False,
) -> list[Input]:
    """List the files in the order given, and those of a folder by name. `outputs` are resolved.

    `skips_files` says that each file is one record, and that bad records are skipped.
    """
    found: list[Input] = []
    for argument, each in enumerate([given] if isinstance(given, str | os.PathLike) else given):
        if each == STANDARD_INPUT:
            found.append(Input(len(found), "standard input", argument=argument))
            continue
        if each == "":
            raise ValueError("the name of an input is empty")
        path = expanded(each)
        if resolved(path) in outputs:
            raise ValueError(f"{path} is both an input and an output")
        files = list(_files_in(path, outputs, ())) if path.is_dir() else [path]
        if not files:
            raise ValueError(f"the folder {path} holds no files")
        here = Path() if path.is_absolute() else Path.cwd()
        may_be_skipped = skips_files and path.is_dir()
        for file in files:
            found.append(_input_at(file, here, len(found), argument, may_be_skipped))
    if not found:
        raise ValueError("there is no input")
    return found


# Path's own two methods raise RuntimeError, for an unknown user and for a loop of links.


def expanded(path: PathLike) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111


def resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _files_in(folder: Path, outputs: Container[Path], above: tuple[Path, ...]) -> Iterator[Path]:
    real = resolved(folder)
    if real in above:
        raise ValueError(f"{folder} is a link to a folder that holds it")
    for name in sorted(path.name for path in folder.iterdir()):
        if name.startswith(".") or real / name in outputs:
            continue
        if (path := folder / name).is_dir():
            yield from _files_in(path, outputs, (*above, real))
        else:
            yield path


def _input_at(path: Path, here: Path, number: int, argument: int, may_be_skipped: bool) -> Input:
    head, snapshot = b"", None
    if stat.S_ISREG(path.stat().st_mode):
        with path.open("rb", buffering=0) as file:
            head, snapshot = file.read(formats.SIGNATURE_BYTES), Snapshot.of(file)
        if head and not snapshot.size:  # as under /proc, where a file is made while it is read
            snapshot = None
    format = formats.format_of(head)
    is_named_archive = path.name.lower().endswith(ARCHIVE_NAMES)
    if is_named_archive or (format == formats.ARCHIVE and not may_be_skipped):
        raise formats.packed(str(path))
    return Input(number, str(path), here / path, snapshot, format, argument, may_be_skipped)
