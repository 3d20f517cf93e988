"""A model on the Hugging Face Hub. huggingface_hub fetches its files, and keeps them in its cache.

Which files a repository lacks decides the kind as much as which it has, so the cache must remember
both. Offline, a file of which it knows neither is an error: to pass over it could give other ids.
"""

from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any, Self

from ..fork_safety import NO_FORK
from .file_names import HUB_NAMES, HUB_PATTERNS, may_be
from .model_file import ModelFile


class NotCachedError(FileNotFoundError):
    """The Hub was not asked or did not answer, and the cache does not know of the file."""


class HubRepository:
    def __init__(self, repo_id: str, subfolder: str | None = None, **options: Any) -> None:
        """The options are those of `hf_hub_download`."""
        with NO_FORK:
            from huggingface_hub import errors, file_download

        self._errors, self._library = errors, file_download
        self.repo_id, self.options = repo_id, options
        self._subfolder = PurePosixPath(subfolder or "")
        self._files: dict[str, ModelFile | None] = {}
        self._snapshot: Path | None = None
        self._failure: BaseException | None = None
        """Why the Hub did not answer. It is not asked again, since each try may take long."""

    def __str__(self) -> str:
        return str(self.repo_id / self._subfolder)

    def surroundings(self, name: str) -> Self:
        return self

    def get(self, name: str) -> ModelFile | None:
        for each in HUB_NAMES.get(name, [name]):
            if (file := self._file(each)) and may_be(name, file.data):
                return file
        if name not in HUB_PATTERNS:
            return None
        names = [each for each in self._names() if fnmatch(each, HUB_PATTERNS[name])]
        if len(names) > 1:
            raise ValueError(f"{self} holds several models ({', '.join(names)}); download one")
        return self._file(names[0]) if names else None

    @property
    def _is_offline(self) -> bool:
        return bool(self._failure or self.options.get("local_files_only"))

    def _file(self, name: str) -> ModelFile | None:
        path = str(self._subfolder / name)
        if path not in self._files:
            local = self._fetch(path)
            if local:
                self._snapshot = local.parents[path.count("/")]
            shown = f"{self.repo_id}/{path}"
            self._files[path] = ModelFile(shown, local.read_bytes()) if local else None
            self._remember_missing()
        return self._files[path]

    def _fetch(self, path: str) -> Path | None:
        options: dict[str, Any] = {**self.options, "local_files_only": self._is_offline}
        try:
            if self._known_to_lack(path) and not self._has_appeared(path):
                return None
            return Path(self._library.hf_hub_download(self.repo_id, path, **options))
        except self._errors.LocalEntryNotFoundError as error:
            if _status(error.__cause__) == 404:  # how a mirror of the Hub says that it lacks a file
                return None
            self._failure = self._failure or error.__cause__
            raise NotCachedError(f"{self._not_cached()}, and its cache lacks {path}") from error
        except self._errors.EntryNotFoundError:
            return None
        except Exception as error:  # the HTTP library's errors have no common base with these
            raise FileNotFoundError(self._not_here(self._cause(error))) from error

    # ---- The cache

    def _known_to_lack(self, path: str) -> bool:
        where = self._given("cache_dir", "revision")
        cached = self._library.try_to_load_from_cache(self.repo_id, path, **where)
        return cached is not None and not isinstance(cached, str)

    def _has_appeared(self, path: str) -> bool:
        """Ask once. A download would try again and again if there is no network."""
        if self._is_offline:
            return False
        url = self._library.hf_hub_url(self.repo_id, path, **self._given("revision", "endpoint"))
        try:
            self._library.get_hf_file_metadata(url, **self._given("token"))
        except Exception as error:
            if _status(error) != 404:
                self._failure = error
            return False
        return True

    def _remember_missing(self) -> None:
        """Note in the cache which files the repository lacks, so that it loads offline too.

        huggingface_hub writes the same empty files, but not when a mirror of the Hub has answered.
        """
        if self._snapshot is None or self._snapshot.parent.name != "snapshots":
            return
        missing = self._snapshot.parent.with_name(".no_exist") / self._snapshot.name
        for path in (path for path, file in self._files.items() if file is None):
            with suppress(OSError):  # the cache may be read-only
                (missing / path).parent.mkdir(parents=True, exist_ok=True)
                (missing / path).touch()

    def _names(self) -> list[str]:
        """List the folder. Not every mirror can, and offline only the cache can."""
        with NO_FORK:
            from huggingface_hub import HfApi, snapshot_download

        paths = []
        if not self._is_offline:
            with suppress(Exception):
                hub = HfApi(**self._given("endpoint"))
                paths = hub.list_repo_files(self.repo_id, **self._given("revision", "token"))
        if not paths:
            with suppress(OSError):
                where = self._given("cache_dir", "revision")
                folder = Path(snapshot_download(self.repo_id, local_files_only=True, **where))
                paths = [path.relative_to(folder).as_posix() for path in folder.rglob("*")]
        return sorted(p.name for p in map(PurePosixPath, paths) if p.parent == self._subfolder)

    def _given(self, *names: str) -> dict[str, Any]:
        return {name: self.options.get(name) for name in names}

    # ---- Errors

    def _not_here(self, reason: str) -> str:
        return f"{self.repo_id!r} is not a file, a folder or a demo, and {reason}"

    def _not_cached(self) -> str:
        if self.options.get("local_files_only") or self._failure is None:
            return self._not_here("the Hugging Face Hub was not asked (local_files_only)")
        return self._not_here(self._cause(self._failure))

    def _cause(self, error: BaseException) -> str:
        errors, status, hub = self._errors, _status(error), "the Hugging Face Hub"
        if isinstance(error, errors.OfflineModeIsEnabled):
            return f"{hub} was not asked (HF_HUB_OFFLINE)"
        if isinstance(error, errors.HFValidationError):
            return f"is no valid name on {hub}"
        if isinstance(error, errors.RevisionNotFoundError):
            return f"{hub} has no revision {self.options.get('revision') or 'main'!r} of it"
        if isinstance(error, errors.GatedRepoError):
            return f"it is gated on {hub} (HTTP {status}); accept its terms there, and give a token"
        if isinstance(error, errors.RepositoryNotFoundError):
            private = "or it is private and the token is missing or wrong"
            return f"{hub} offers no such model, {private} (HTTP {status})"
        match status:
            case 401:
                return f"{hub} did not accept the token (HTTP 401)"
            case 403:
                return f"{hub} forbids access to it (HTTP 403)"
            case 429:
                return f"{hub} has had too many requests (HTTP 429); try again later"
            case int() if status >= 500:
                return f"{hub} is unavailable (HTTP {status}); try again later"
            case int():
                return f"{hub} answered with HTTP {status}"
        detail = str(error).partition("\n")[0]
        return f"it could not be fetched from {hub} ({type(error).__name__}: {detail})"


def _status(error: BaseException | None) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)
