"""One model file in memory, and the checks that every format shares."""

import codecs
import gc
import hashlib
import io
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

from ..algorithms.character_map import CharacterMap

PathLike = str | os.PathLike[str]

DEEPEST_JSON = 128  # as in `tokenizers`; real files have under ten levels

codecs.lookup("utf-8-sig")  # now, since its first use would be an import; see fork_safety.py


@dataclass(frozen=True)
class ModelFile:
    name: str
    """How errors refer to the file."""
    data: bytes

    def __post_init__(self) -> None:
        start = self.data[:200].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
        if start.startswith((b"<!doctype html", b"<html")):
            raise self.error("is an HTML page, not a model file; download the raw file")
        if start.startswith(b"version https://git-lfs"):
            raise self.error("is a Git LFS pointer, not a model file; run `git lfs pull`")

    @classmethod
    def read(cls, source: PathLike | IO[str] | IO[bytes]) -> Self:
        """Read a path, or an open file, which stays open."""
        if not hasattr(source, "read"):
            return cls(os.fsdecode(source), Path(os.fsdecode(source)).read_bytes())
        content = source.read()
        data = content.encode() if isinstance(content, str) else content
        return cls(str(getattr(source, "name", "the open file")), data)

    def error(self, problem: str) -> ValueError:
        return ValueError(f"{self.name} {problem}")

    def text(self) -> str:
        """Return the text, without a byte-order mark and with LF for every line end."""
        try:
            return io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8-sig").read()
        except UnicodeDecodeError as error:
            error.reason += f"; {self.name} is cut off, or was not saved as UTF-8"
            raise

    def character_map(self, packed: bytes) -> CharacterMap:
        """Return one that this file holds. `fast` checks it in C."""
        return CharacterMap(packed)

    def json_object(self, **options: Any) -> dict[str, Any]:
        too_deep = self.error(f"nests its JSON deeper than the limit of {DEEPEST_JSON} levels")
        try:
            value = json.loads(self.text(), **options)
        except RecursionError:
            raise too_deep from None
        except json.JSONDecodeError as error:
            problem = f"{self.name} is cut off, or is not JSON: {error.msg}"
            raise json.JSONDecodeError(problem, error.doc, error.pos) from None
        if not isinstance(value, dict):
            raise self.error(f"must hold a JSON object, not a {type(value).__name__}")
        if _is_too_deep(value):
            raise too_deep
        return value


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(DEEPEST_JSON):
        level = gc.get_referents(*level)  # all that these lists and dicts hold, in one quick call
    return any(isinstance(each, list | dict) for each in level)


Files = Mapping[str, ModelFile]
"""A model's files, each under its usual name."""


def file_hashes(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(files[name].data).hexdigest() for name in sorted(files)}


def model_hash(files: Files) -> str:
    """Hash what `sha256sum` prints for the files. Stored formats hold this, so it cannot change."""
    listing = "".join(f"{digest}  {name}\n" for name, digest in file_hashes(files).items())
    return hashlib.sha256(listing.encode()).hexdigest()


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that a failed write leaves the earlier file whole."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # not the draft's name
    finally:
        draft.unlink(missing_ok=True)
