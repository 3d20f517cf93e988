"""Where a model's files are: a folder, one named file, an embedded demo or the Hugging Face Hub."""

import os
import re
from pathlib import Path
from typing import Any, Protocol

from ..fork_safety import NO_FORK
from .model_file import ModelFile, PathLike

DEMOS = Path(__file__).parent.parent / "demos"
HUB_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
MODEL_FILE_SUFFIXES = (".json", ".txt", ".model")
SENTENCEPIECE = "tokenizer.model"
SENTENCEPIECE_NAMES = (
    SENTENCEPIECE,
    "spiece.model",
    "sentencepiece.bpe.model",
    "sentencepiece.model",
    "spm.model",
)


class Place(Protocol):
    def get(self, name: str) -> ModelFile | None:
        """Return the file that has this usual name, such as `vocab.json`, if there is one."""


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, name: str) -> ModelFile | None:
        if name == SENTENCEPIECE:
            return self._sentencepiece_model()
        return _read_if_there(self.path / name)

    def _sentencepiece_model(self) -> ModelFile | None:
        """Take a file with one of the usual names, or else the only `*.model`."""
        names = sorted(path.name for path in self.path.glob("[!.]*.model") if path.is_file())
        names = [name for name in SENTENCEPIECE_NAMES if name in names][:1] or names
        if len(names) > 1:
            raise ValueError(f"{self.path} holds several models ({', '.join(names)}); name one")
        return ModelFile.read(self.path / names[0]) if names else None


class NamedFile:
    """One file, with the partner that its format needs: `x-vocab.json` has `x-merges.txt`."""

    def __init__(self, path: Path) -> None:
        self.paths: dict[str, Path] = {}
        stem = path.stem
        if re.search(r"\.model(\.v\w+)?$", path.name):  # Mistral ships `tokenizer.model.v3`
            self.paths = {SENTENCEPIECE: path}
        elif path.suffix == ".json" and "vocab" in stem:
            partner = path.with_name(stem.replace("vocab", "merges") + ".txt")
            self.paths = {"vocab.json": path, "merges.txt": partner}
        elif path.suffix.lower() == ".json" and "vocab" not in stem:
            self.paths = {"tokenizer.json": path}
            if stem == "tokenizer":
                self.paths["tokenizer_config.json"] = path.with_name("tokenizer_config.json")
        elif path.suffix == ".txt" and "merges" in stem:
            partner = path.with_name(stem.replace("merges", "vocab") + ".json")
            self.paths = {"vocab.json": partner, "merges.txt": path}
        elif path.suffix.lower() == ".txt":
            self.paths = {"vocab.txt": path}

    def get(self, name: str) -> ModelFile | None:
        return _read_if_there(self.paths[name]) if name in self.paths else None


class HubRepository:
    def __init__(self, repo_id: str, **options: Any) -> None:
        self.repo_id = repo_id
        self.options = options

    def get(self, name: str) -> ModelFile | None:
        names = SENTENCEPIECE_NAMES if name == SENTENCEPIECE else (name,)
        return next(filter(None, map(self._download, names)), None)

    def _download(self, name: str) -> ModelFile | None:
        with NO_FORK:
            from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

        try:
            path = hf_hub_download(self.repo_id, name, **self.options)
        except errors.LocalEntryNotFoundError as error:
            # A mirror of the Hub answers for a missing file with a plain 404.
            cause = error.__cause__
            if isinstance(cause, errors.HfHubHTTPError) and cause.response.status_code == 404:
                return None
            # Offline, the cache still knows which files the repository does not have.
            where = {key: self.options.get(key) for key in ("cache_dir", "revision")}
            if try_to_load_from_cache(self.repo_id, name, **where) is not None:
                return None
            raise self._not_found("the Hugging Face Hub did not supply it") from error
        except errors.EntryNotFoundError:
            return None
        except errors.GatedRepoError as error:
            raise self._not_found("its Hub repository is gated; log in and accept") from error
        except (errors.HfHubHTTPError, errors.HFValidationError) as error:
            raise self._not_found("the Hugging Face Hub offers no such model") from error
        return ModelFile(f"{self.repo_id}/{name}", Path(path).read_bytes())

    def _not_found(self, reason: str) -> FileNotFoundError:
        return FileNotFoundError(f"{_not_here(self.repo_id)}, and {reason}")


def locate(model: PathLike, **hub_options: Any) -> Place:
    """Find a model. The demos' names come first, then paths; only a `str` can be a Hub id."""
    if not isinstance(model, str | os.PathLike):
        raise TypeError(f"the model must be a name or a path, not {type(model).__name__}")
    if model in demo_names():
        return Folder(DEMOS / model)
    path = Path(os.path.expanduser(model))  # noqa: PTH111  # Path raises for an unknown ~user
    if path.is_dir() and model != "":
        return Folder(path / (hub_options.get("subfolder") or ""))
    if path.is_file():
        return NamedFile(path)
    if isinstance(model, str) and _could_be_hub_id(model):
        return HubRepository(model, **hub_options)
    raise FileNotFoundError(_not_here(model))


def _could_be_hub_id(name: str) -> bool:
    mistyped_here = name.endswith(MODEL_FILE_SUFFIXES) or re.fullmatch(r"demo-\w+", name)
    return bool(HUB_ID.fullmatch(name)) and not mistyped_here


def demo_names() -> list[str]:
    return sorted(path.name for path in DEMOS.glob("demo-*"))


def _not_here(model: PathLike) -> str:
    return f"{os.fspath(model)!r} is not a file, a folder or a demo ({', '.join(demo_names())})"


def _read_if_there(path: Path) -> ModelFile | None:
    return ModelFile.read(path) if path.is_file() else None
