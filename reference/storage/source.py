"""What a tokenizer is read from. Pickles and saved folders hold this, and never a Pipeline."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from ..formats.folder.settings import FolderSettings
from ..formats.folder.tokens import with_folder_tokens
from ..formats.folder.unapplied import warn_of_unapplied
from ..formats.model_file import Files, file_hashes
from ..kinds import KINDS
from ..pipeline import Pipeline
from .additions import NO_ADDITIONS, Additions
from .pickling import check_stamp, stamped

NO_FILES: Files = MappingProxyType({})
FORMAT = 3
"""Format 1 has a kind, files and `corrected`; 2 also a folder and options; 3 also additions. The
earliest that can hold a source is written."""
FIELDS_SINCE = {"folder": 2, "additions": 3}


class Source(NamedTuple):
    """These are the arguments of `Tokenizer`."""

    kind: str
    files: Files
    corrected: bool
    folder: Files = NO_FILES
    """The settings files beside the model's own. They are no part of the model's hash."""
    pattern: str | None = None
    special_tokens: Mapping[str, int] | None = None
    additions: Additions = NO_ADDITIONS
    passed_on: Files = NO_FILES
    """Settings that only transformers needs, such as the chat template, kept for `save`."""

    @property
    def options(self) -> dict[str, Any]:
        """Those that were given, of the options that only some kinds have."""
        given = {"pattern": self.pattern, "special_tokens": self.special_tokens}
        return {name: value for name, value in given.items() if value is not None}

    @property
    def paths(self) -> list[str]:
        return [file.name for file in (*self.files.values(), *self.folder.values())]

    def read(self) -> tuple[Pipeline, Self]:
        pipeline, source = self.read_files()
        return self.additions.apply(pipeline), source

    def read_files(self) -> tuple[Pipeline, Self]:
        """Return the pipeline before additions, and this source less a folder that does nothing."""
        kind = KINDS[self.kind]
        if refused := [name for name in self.options if name not in kind.options]:
            raise ValueError(
                f"only a rank file takes {' or '.join(refused)}, and "
                f"{self.files[kind.needs[0]].name} is of the kind {self.kind}"
            )
        to_reader = kind.folder == "to the reader"
        files = {**self.files, **self.folder} if to_reader else self.files
        pipeline = plain = kind.read(files, self.corrected, **self.options)
        if not self.folder:
            return pipeline, self
        settings = FolderSettings(self.folder)
        if not to_reader:
            pipeline = with_folder_tokens(plain, settings, is_whole=kind.is_whole)
        warn_of_unapplied(pipeline, settings, kind.classes, is_whole=kind.is_whole)
        return pipeline, self if to_reader or pipeline is not plain else self._replace(folder={})

    def beyond_files(self) -> dict[str, Any]:
        """Say what decides the ids beside the kind, the files and `corrected`. Mostly, nothing."""
        folder = {"folder": file_hashes(self.folder)} if self.folder else {}
        return self.options | folder | self._stored_additions

    @property
    def _stored_additions(self) -> dict[str, Any]:
        return {} if self.additions == NO_ADDITIONS else {"additions": self.additions.as_data()}

    def stamp(self, files: object, folder: object) -> dict[str, Any]:
        """Return the source as plain data, with what stands for each group of files."""
        state = stamped(kind=self.kind, files=files, corrected=self.corrected)
        additions = self._stored_additions
        if KINDS[self.kind].in_first_format and not (self.folder or additions):
            return state
        options = {"pattern": self.pattern, "special_tokens": self.special_tokens}
        return state | {"format": 3 if additions else 2, "folder": folder, **options, **additions}

    @classmethod
    def from_stamp(cls, state: dict[str, Any], files: Files, folder: Files) -> Self:
        options = state.get("pattern"), state.get("special_tokens")
        added = Additions.from_data(state["additions"]) if "additions" in state else NO_ADDITIONS
        return cls(state["kind"], files, state["corrected"], folder, *options, added)


def check_source_stamp(state: dict[str, Any], what: str = "this pickle") -> None:
    check_stamp(state, what, newest=FORMAT)
    if any(state["format"] >= since and name not in state for name, since in FIELDS_SINCE.items()):
        raise ValueError(f"{what} has format {state['format']}, but lacks that format's fields")
