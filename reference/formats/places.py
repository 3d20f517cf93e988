"""Where a model's files are: a folder, one named file, an embedded demo or the Hugging Face Hub."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol, Self

from ..fork_safety import lazy
from .file_names import (
    HEAD_BYTES,
    MODEL_NAMES,
    RANKS,
    SENTENCEPIECE,
    SENTENCEPIECE_NAMES,
    TEKKEN,
    TOKENIZER_JSON,
    VOCAB_TXT,
    usual_name,
)
from .hub import HubRepository, NotCachedError
from .model_file import ModelFile, PathLike

DEMOS = Path(__file__).parent.parent / "demos"
HUB_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
MODEL_FILE_SUFFIXES = (".json", ".txt", ".model", ".tiktoken")


class Place(Protocol):
    def get(self, name: str) -> ModelFile | None:
        """Return the file that has this usual name, such as `vocab.json`, if there is one."""

    def surroundings(self, name: str) -> "Place | None":
        """Return the place whose settings files belong to the model file of that usual name."""


def optional_file(place: Place, name: str) -> ModelFile | None:
    """Like `place.get`, but offline a file of which the Hub's cache knows nothing is absent."""
    with suppress(NotCachedError):
        return place.get(name)
    return None


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def __str__(self) -> str:
        return str(self.path)

    def get(self, name: str) -> ModelFile | None:
        paths = self.paths(name)
        if len(paths) > 1:
            names = ", ".join(path.name for path in paths)
            raise ValueError(f"{self.path} holds several models ({names}); name one")
        return ModelFile.read(paths[0]) if paths else None

    def surroundings(self, name: str) -> Self:
        return self

    def paths(self, name: str) -> list[Path]:
        """Return the file that has this usual name, or else all that could stand for it."""
        if name == SENTENCEPIECE:
            paths = [p for p in sorted(self.path.glob("[!.]*.model")) if p.is_file()]
            paths = [path for path in paths if not _usual_name_of(path)]
            usual = [self.path / name for name in SENTENCEPIECE_NAMES if self.path / name in paths]
            return usual[:1] or paths
        path = self.path / name
        if path.is_file() and (name not in MODEL_NAMES or _usual_name_of(path) in (None, name)):
            return [path]
        if name not in (RANKS, TEKKEN, VOCAB_TXT):
            return []
        return [path for path, usual in self._usual_names.items() if usual == name]

    @lazy
    def _usual_names(self) -> dict[Path, str | None]:
        paths = (path for path in sorted(self.path.glob("[!.]*")) if path.is_file())
        return {path: _usual_name_of(path) for path in paths}


class NamedFile:
    """One file, with the partner that its format needs: `x-vocab.json` has `x-merges.txt`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.paths: dict[str, Path] = {}
        stem = path.stem
        if by_content := _usual_name_of(path):
            self.paths = {by_content: path}
        elif re.search(r"\.model(\.v\w+)?$", path.name):  # Mistral ships `tokenizer.model.v3`
            self.paths = {SENTENCEPIECE: path}
        elif path.suffix == ".json" and "vocab" in stem:
            partner = path.with_name(stem.replace("vocab", "merges") + ".txt")
            self.paths = {"vocab.json": path, "merges.txt": partner}
        elif path.suffix.lower() == ".json" and "vocab" not in stem:
            self.paths = {TOKENIZER_JSON: path}
            if stem == "tokenizer":
                self.paths["tokenizer_config.json"] = path.with_name("tokenizer_config.json")
        elif path.suffix == ".txt" and "merges" in stem:
            partner = path.with_name(stem.replace("merges", "vocab") + ".json")
            self.paths = {"vocab.json": partner, "merges.txt": path}
        elif path.suffix.lower() == ".txt":
            self.paths = {VOCAB_TXT: path}
        else:
            with path.open("rb") as file:
                ModelFile(str(path), file.read(HEAD_BYTES))  # which refuses a page or a pointer

    def __str__(self) -> str:
        return str(self.path)

    def get(self, name: str) -> ModelFile | None:
        path = self.paths.get(name)
        return ModelFile.read(path) if path and path.is_file() else None

    def surroundings(self, name: str) -> Folder | None:
        """The settings beside a file are its own if it is the model of that folder."""
        path, folder = self.paths[name], Folder(self.path.parent)
        if path.name in MODEL_NAMES:
            return folder
        has_another = any((folder.path / usual).exists() for usual in MODEL_NAMES)
        return folder if not has_another and folder.paths(name) == [path] else None


def locate(model: PathLike, **hub_options: Any) -> Place:
    """Find a model. The demos' names come first, then paths; only a `str` can be a Hub id."""
    if not isinstance(model, str | os.PathLike):
        raise TypeError(f"the model must be a name or a path, not {type(model).__name__}")
    subfolder = hub_options.get("subfolder") or ""
    path = Path(os.path.expanduser(model))  # noqa: PTH111  # Path raises for an unknown ~user
    if model in demo_names():
        path = DEMOS / model
    if path.exists() and subfolder and not (path / subfolder).is_dir():
        raise FileNotFoundError(f"{os.fspath(model)} has no subfolder {subfolder!r}")
    if path.is_dir() and model != "":
        return Folder(path / subfolder)
    if path.is_file():
        return NamedFile(path)
    if isinstance(model, str) and _could_be_hub_id(model):
        return HubRepository(model, **hub_options)
    demos = ", ".join(demo_names())
    raise FileNotFoundError(f"{os.fspath(model)!r} is not a file, a folder or a demo ({demos})")


def _could_be_hub_id(name: str) -> bool:
    mistyped_here = name.endswith(MODEL_FILE_SUFFIXES) or re.fullmatch(r"demo-\w+", name)
    return bool(HUB_ID.fullmatch(name)) and not mistyped_here


def demo_names() -> list[str]:
    return sorted(path.name for path in DEMOS.glob("demo-*"))


def _usual_name_of(path: Path) -> str | None:
    by_content = None
    with suppress(OSError), path.open("rb") as file:
        by_content = usual_name(file.read(HEAD_BYTES))
    # The reader of a broken rank file can say what is wrong with it.
    return by_content or (RANKS if path.suffix == ".tiktoken" else None)
