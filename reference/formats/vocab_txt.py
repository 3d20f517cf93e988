"""CPM-2's vocab.txt: one piece a line, and the line's number, from 0, is its id."""

import re
import warnings

from .model_file import ModelFile

# A trained vocabulary ends with its sentinels. A shorter one may be written by hand, without any.
FEWEST_TRAINED_PIECES = 1000


def read_lines(file: ModelFile) -> list[str]:
    lines = [line.strip() for line in file.text().rstrip(" \t\n").split("\n")]
    if not any(lines):
        raise file.error("is empty")
    return lines


def read_vocab(file: ModelFile) -> dict[str, int]:
    """Blank and repeated lines use up ids, and a repeated piece has its last one."""
    lines = read_lines(file)
    if not file.data.endswith((b"\n", b"\r")):
        _check_ending(file, lines)
    return dict(zip(lines, range(len(lines)), strict=True))


def _check_ending(file: ModelFile, lines: list[str]) -> None:
    if "<s_0>" in lines:
        if lines[-2:][0].startswith("<s_") and re.fullmatch(r"<(s(_\d*)?)?", lines[-1]):
            raise file.error(f"is cut off in its last line, {lines[-1]!r}")
    elif "<eod>" in lines and len(lines) >= FEWEST_TRAINED_PIECES:
        message = f"{file.name} may be cut off: it has no sentinels and no final newline"
        warnings.warn(message, stacklevel=2)
