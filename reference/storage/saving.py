"""Writing a tokenizer into a folder, from which saved.py finds it again for `load`."""

import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from ..formats.byte_bpe import usual_eos_id
from ..formats.file_names import TOKENIZER_JSON
from ..formats.folder.settings import CHAT_TEMPLATE, MODEL_CONFIG, FolderSettings
from ..formats.model_file import ModelFile, PathLike
from ..formats.sapnous_files import CONFIG, SETTINGS_FILES
from ..formats.tokenizer_json.writer import InexpressibleError, write
from ..pipeline import Pipeline
from .saved import MANIFEST, manifest_of
from .saved_settings import Config, beside_own_files, beside_tokenizer_json, settings_of
from .source import Source

REPLACED = (TOKENIZER_JSON, *SETTINGS_FILES, MANIFEST)
"""An earlier tokenizer's files of these names would hide the new one, or add to it."""


def save(pipeline: Pipeline, source: Source, folder: PathLike) -> None:
    config = settings_of({**source.files, **source.folder}) | settings_of(source.passed_on)
    has_class = _is_beside_its_network(source, folder_path(folder))
    try:
        files = as_tokenizer_json(pipeline, config, has_class=has_class)
    except InexpressibleError:
        files = _own_files(pipeline, source, config)
    if CHAT_TEMPLATE in source.passed_on:
        files[CHAT_TEMPLATE] = source.passed_on[CHAT_TEMPLATE].data
    replace_files(folder, files)


def as_tokenizer_json(
    pipeline: Pipeline, config: Config, *, has_class: bool = False
) -> dict[str, bytes]:
    """Return that file, and a tokenizer_config.json that has the EOS and passes on `config`."""
    if pipeline.eos_id is None and usual_eos_id(pipeline.special_tokens) is not None:
        raise InexpressibleError("a model that has a usual EOS token, but not as its EOS")
    file, config = write(pipeline), beside_tokenizer_json(pipeline, config, has_class=has_class)
    return {TOKENIZER_JSON: file.data, CONFIG: _as_json(config)}


def _is_beside_its_network(source: Source, folder: Path) -> bool:
    """Whether the model was loaded from this folder, whose config.json names its class."""
    paths = map(Path, source.paths)
    if not any(path.is_file() and path.parent.resolve() == folder for path in paths):
        return False
    with suppress(OSError, ValueError):  # any program may have a file of this name
        network = ModelFile.read(folder / MODEL_CONFIG)
        return bool(FolderSettings({MODEL_CONFIG: network}).class_name)
    return False


def _own_files(pipeline: Pipeline, source: Source, config: Config) -> dict[str, bytes]:
    """The settings files are copied too, unless transformers would miss something in them."""
    lacks_tokens = source.folder and source.additions.tokens
    lacks_settings = CONFIG in source.passed_on and CONFIG not in source.files
    if lacks_tokens or lacks_settings:
        file = ModelFile(CONFIG, _as_json(beside_own_files(pipeline, config)))
        source = source._replace(folder={**source.folder, CONFIG: file})
    files = {name: file.data for name, file in (*source.files.items(), *source.folder.items())}
    files.pop(MODEL_CONFIG, None)  # it is the network's, so the manifest has what we read of it
    return files | {MANIFEST: _as_json(manifest_of(source))}


def _as_json(fields: Mapping[str, Any]) -> bytes:
    return (json.dumps(fields, indent=2) + "\n").encode()


def replace_files(folder: PathLike, files: Mapping[str, bytes]) -> None:
    """Put these files in the place of the folder's tokenizer. A failure undoes every step.

    Each file is swapped in one step, so that a reader, or another process that is saving the same
    tokenizer there, never finds it missing.
    """
    path = folder_path(folder)
    with ExitStack() as undo:
        for missing in reversed([each for each in (path, *path.parents) if not each.exists()]):
            missing.mkdir(exist_ok=True)
            undo.callback(missing.rmdir)
        drafts = Path(tempfile.mkdtemp(prefix=".saving-", dir=path))
        undo.callback(shutil.rmtree, drafts)
        for name, data in files.items():
            (drafts / name).write_bytes(data)
        for name in dict.fromkeys([*files, *REPLACED]):
            file, backup = path / name, drafts / f"earlier-{name}"
            with suppress(FileNotFoundError):
                shutil.copy2(file, backup, follow_symlinks=False)
            undo.callback(_restore, file, backup)
            if name in files:
                (drafts / name).replace(file)
            else:
                file.unlink(missing_ok=True)
        undo.pop_all()
    shutil.rmtree(drafts)


def folder_path(folder: PathLike) -> Path:
    if not os.fspath(folder):
        raise ValueError('save needs a folder; for the current one, give "."')
    path = Path(folder).expanduser().resolve()
    if path.exists() and not path.is_dir():
        raise NotADirectoryError(f"{folder} is a file, and save needs a folder")
    if path.suffix == ".json" and not path.exists():  # as `save` of tokenizers would be given
        raise ValueError(f"{folder} is the name of a file, and save needs a folder")
    return path


def _restore(file: Path, backup: Path) -> None:
    if os.path.lexists(backup):
        backup.replace(file)
    else:
        file.unlink(missing_ok=True)
