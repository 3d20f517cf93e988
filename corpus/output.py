"""Putting the three output files in place, so that a run that fails leaves the earlier ones whole.

All is written in a work folder beside them. No system renames three files in one step, so the
earlier files move into that folder first, and the manifest is the first to go and the last to come.
Old and new files are thus never mixed, and a manifest always stands with its own two files.
"""

import json
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..reference.formats.model_file import PathLike
from .inputs import expanded, resolved
from .work_folder import holding, is_in_use
from .writers import WRITERS, MegatronWriter, NpyWriter

MANIFEST = "manifest.json"


class Output:
    def __init__(self, prefix: PathLike, format: str) -> None:
        if os.path.basename(prefix) in ("", ".", ".."):  # noqa: PTH119  # Path drops a last slash
            raise ValueError(f"the prefix {os.fspath(prefix)!r} needs a name, as in out/corpus")
        path = expanded(prefix)
        self.prefix, self._format = resolved(path.parent) / path.name, format
        self._names = WRITERS[format].NAMES
        self._work = self._final("unfinished")
        self._earlier = self._work / "earlier"
        self.draft = self._work / "draft"
        self.shards = self._work / "shards"

    def paths(self) -> set[Path]:
        """Return all that a run may write or replace."""
        return {*map(self._final, self._replaced()), self._work}

    def exists(self) -> bool:
        return any(self._final(name).exists() for name in self._replaced())

    @contextmanager
    def working(self) -> Iterator[None]:
        """Hold the work folder. After a failure, only a cluster's finished shards stay in it."""
        with holding(self._work, self.prefix):
            try:
                self._tidy()  # after a run that was killed
                self._check_nothing_is_in_the_way()
                self.draft.mkdir()
                (self.draft / self._format).touch()  # which tells `_tidy` the files' names
                yield
                shutil.rmtree(self.shards, ignore_errors=True)
            except OSError as error:
                if error.errno is None or error.filename:
                    raise
                raise OSError(error.errno, error.strerror, str(self.prefix)) from error
            finally:
                self._tidy()

    def publish(self, manifest: Mapping[str, Any]) -> None:
        with (self.draft / MANIFEST).open("wb") as file:
            file.write(json.dumps(manifest, indent=2).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self._earlier.mkdir()
        for name in self._replaced():
            with suppress(FileNotFoundError):
                _move(self._final(name), self._earlier / name)
        for name in *self._names, MANIFEST:
            _move(self.draft / name, self._final(name))

    def _final(self, name: str) -> Path:
        return Path(f"{self.prefix}.{name}")

    def _replaced(self) -> list[str]:
        """This run's names, and those of the files that the earlier manifest describes."""
        return list(dict.fromkeys([MANIFEST, *self._names, *self._described()]))

    def _described(self) -> tuple[str, ...]:
        """Many programs write a PREFIX.bin, so one counts only if it fits the manifest."""
        try:
            manifest = json.loads(self._final(MANIFEST).read_bytes())
            size = manifest["ids"] * np.dtype(manifest["dtype"]).itemsize
            if self._final(NpyWriter.NAMES[0]).is_file():
                return NpyWriter.NAMES
            fits = self._final(MegatronWriter.NAMES[0]).stat().st_size == size
        except (OSError, ValueError, LookupError, TypeError):
            return ()
        return MegatronWriter.NAMES if fits else ()

    def _tidy(self) -> None:
        """Undo a `publish` that did not finish, and remove the drafts. This too may be cut off."""
        if self._earlier.exists() and (self.draft / MANIFEST).exists():
            format = next((each for each in WRITERS if (self.draft / each).exists()), "npy")
            for name in WRITERS[format].NAMES:
                if not (self.draft / name).exists():
                    _move(self._final(name), self.draft / name)
            for file in sorted(self._earlier.iterdir(), key=lambda file: file.name == MANIFEST):
                _move(file, self._final(file.name))
        for folder in self._earlier, self.draft:
            with suppress(FileNotFoundError):
                shutil.rmtree(folder)

    def _check_nothing_is_in_the_way(self) -> None:
        for path in map(self._final, self._replaced()):
            if path.exists() and not path.is_file():
                raise ValueError(f"{path} is in the way, and is not a file")


def _move(file: Path, target: Path) -> None:
    """Windows renames no open file, and a rival or a virus scanner may have it for a moment."""
    for pause in 0.01, 0.03, 0.1, 0.3, 1, 2, None:
        try:
            file.replace(target)
            return
        except PermissionError as error:
            if pause is None or not is_in_use(error):
                raise
            time.sleep(pause)
