"""The user's own files, as texts of a size that can be shrunk."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...reference.formats.model_file import PathLike

CHARACTERS_PER_TEXT = 2000


def corpus_files(paths: Iterable[PathLike]) -> list[Path]:
    """Return the files, with those in folders, having seen that each starts as text."""
    files = []
    for path in map(Path, paths):
        found = _files_in(path) if path.is_dir() else [path]
        if not found:
            raise ValueError(f"the corpus folder {path} has no files")
        files += found
    for file in files:
        if file.is_file() or not file.exists():  # a pipe can be read only once
            next(_texts_of(file), None)
    return files


def corpus_texts(files: Sequence[Path]) -> Iterator[str]:
    for file in files:
        yield from _texts_of(file)


def _files_in(folder: Path) -> list[Path]:
    def hidden(path: Path) -> bool:
        return any(part.startswith(".") for part in path.relative_to(folder).parts)

    return sorted(path for path in folder.rglob("*") if path.is_file() and not hidden(path))


def _texts_of(file: Path) -> Iterator[str]:
    """Yield whole lines where they fit, with their line ends as they are."""
    with file.open(encoding="utf-8-sig", newline="") as stream:
        try:
            while text := stream.read(CHARACTERS_PER_TEXT):
                yield text + stream.readline(CHARACTERS_PER_TEXT)
        except UnicodeDecodeError as error:
            raise ValueError(f"{file} is not UTF-8 ({error.reason}); save it as UTF-8") from None
