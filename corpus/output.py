"""Putting the three output files in place, so that a run that fails leaves the earlier ones whole.

All is written in a work folder beside them. No system renames three files in one step, so the
earlier files move into that folder first, and the manifest is the first to go and the last to come.
Old and new files are thus never mixed, and a manifest always stands with its own two arrays.
"""

import json
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..reference.formats.model_file import PathLike
from .arrays import IDS, OFFSETS

MANIFEST = "manifest.json"
NAMES = (IDS, OFFSETS, MANIFEST)


class Output:
    def __init__(self, prefix: PathLike) -> None:
        if os.path.basename(prefix) in ("", ".", ".."):  # noqa: PTH119  # Path drops a last slash
            raise ValueError(f"the prefix {os.fspath(prefix)!r} needs a name, as in out/corpus")
        path = Path(prefix).expanduser()
        self._prefix = path.parent.resolve() / path.name
        self._final = {name: Path(f"{self._prefix}.{name}") for name in NAMES}
        self._work = Path(f"{self._prefix}.unfinished")
        self._lock = self._work / "tokenmirror.lock"
        self._earlier = self._work / "earlier"
        self.draft = self._work / "draft"
        self.shards = self._work / "shards"
        self.paths = {*self._final.values(), self._work}

    @contextmanager
    def working(self) -> Iterator[None]:
        """Hold the work folder. After a failure, only a cluster's finished shards stay in it."""
        self._check_nothing_is_in_the_way()
        self._work.mkdir(parents=True, exist_ok=True)
        with self._lock.open("w") as lock:
            self._take(lock.fileno())
            try:
                self._tidy()  # after a run that was killed
                self.draft.mkdir()
                yield
                shutil.rmtree(self.shards, ignore_errors=True)
            except OSError as error:
                if error.errno is None or error.filename:
                    raise
                raise OSError(error.errno, error.strerror, str(self._prefix)) from error
            finally:
                self._tidy()
                if not self.shards.exists():
                    shutil.rmtree(self._work, ignore_errors=True)

    def publish(self, manifest: Mapping[str, Any]) -> None:
        write_json(self.draft / MANIFEST, manifest)
        self._earlier.mkdir()
        for name in reversed(NAMES):
            with suppress(FileNotFoundError):
                self._final[name].replace(self._earlier / name)
        for name in NAMES:
            (self.draft / name).replace(self._final[name])

    def _tidy(self) -> None:
        """Undo a `publish` that did not finish, and remove the drafts. This too may be cut off."""
        if self._earlier.exists() and (self.draft / MANIFEST).exists():
            for name in OFFSETS, IDS:
                if not (self.draft / name).exists():
                    self._final[name].replace(self.draft / name)
            for name in NAMES:
                with suppress(FileNotFoundError):
                    (self._earlier / name).replace(self._final[name])
        for folder in self._earlier, self.draft:
            with suppress(FileNotFoundError):
                shutil.rmtree(folder)

    def _check_nothing_is_in_the_way(self) -> None:
        for path in self._final.values():
            if path.exists() and not path.is_file():
                raise ValueError(f"{path} is in the way, and is not a file")
        if self._work.exists() and not self._lock.exists() and any(self._work.iterdir()):
            raise ValueError(f"{self._work} is in the way, and tokenmirror did not make it")

    def _take(self, lock: int) -> None:
        if sys.platform == "win32":
            return
        import fcntl

        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"another run is writing {self._prefix}") from None
        except OSError:
            pass  # some network file systems have no locks


def write_json(path: Path, value: Mapping[str, Any]) -> None:
    with path.open("wb") as file:
        file.write(json.dumps(value, indent=2).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())
