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
from ..formats.folder.roles import input_names, usual_roles
from ..formats.folder.settings import DECODER, MODEL_CONFIG, TOKEN_LISTS, FolderSettings
from ..formats.model_file import Files, PathLike
from ..formats.sapnous_files import CONFIG, ROLES_FILE, SETTINGS_FILES
from ..formats.tokenizer_json.writer import InexpressibleError, write
from ..pipeline import Pipeline
from .saved import MANIFEST, PRETRAINED_KEY, manifest_of
from .source import NO_FILES, Source

REPLACED = (TOKENIZER_JSON, *SETTINGS_FILES, MANIFEST)
"""An earlier tokenizer's files of these names would hide the new one, or add to it."""
GENERAL_CLASS = "PreTrainedTokenizerFast"


def save(pipeline: Pipeline, source: Source, folder: PathLike) -> None:
    try:
        files = as_tokenizer_json(pipeline, {**source.files, **source.folder})
    except InexpressibleError:
        files = _own_files(source)
    replace_files(folder, files)


def as_tokenizer_json(pipeline: Pipeline, settings: Files = NO_FILES) -> dict[str, bytes]:
    """Return that file, and a tokenizer_config.json that has the EOS and passes on `settings`."""
    if pipeline.eos_id is None and usual_eos_id(pipeline.special_tokens) is not None:
        raise InexpressibleError("a model that has a usual EOS token, but not as its EOS")
    file, config = write(pipeline), _passed_on(settings)
    if config.pop("auto_map", None) or not config.get("tokenizer_class"):  # its code is not saved
        config = _class_defaults(pipeline) | config | {"tokenizer_class": GENERAL_CLASS}
    if pipeline.eos_id is not None:
        config["eos_token"] = pipeline.piece_of[pipeline.eos_id]
    return {TOKENIZER_JSON: file.data, CONFIG: _as_json(config)}


def _passed_on(files: Files) -> dict[str, Any]:
    """Keep such settings as the chat template, but not what tokenizer.json now says."""
    settings = FolderSettings(files)
    keys = (
        key for name in (CONFIG, ROLES_FILE) if name in files for key in files[name].json_object()
    )
    config = {key: settings.get(key) for key in keys if key not in (DECODER, PRETRAINED_KEY)}
    for key, value in config.items():
        if key in TOKEN_LISTS and isinstance(value, list):
            config[key] = list(map(_marked, value))
        elif key in TOKEN_LISTS and isinstance(value, dict):
            config[key] = {role: _marked(token) for role, token in value.items()}
        elif key.endswith("_token"):
            config[key] = _marked(value)
    return config


def _marked(token: Any) -> Any:
    """A token with flags needs a `__type` here, which it lacks in special_tokens_map.json."""
    if isinstance(token, dict) and "__type" not in token:
        return token | {"special": True, "__type": "AddedToken"}
    return token


def _class_defaults(pipeline: Pipeline) -> dict[str, Any]:
    """Return what a model's own class in transformers would know, and the general one does not."""
    template, special = pipeline.template, pipeline.special_tokens
    ends = [entry.piece for entry in (*template.before, *template.after)]
    roles = usual_roles(special)
    if len(template.before) == len(template.after) == 1 and set(ends) <= special.keys():
        roles |= {"cls_token": ends[0], "sep_token": ends[1]}  # RoBERTa's are `<s>` and `</s>`
    return roles | input_names(template)


def _own_files(source: Source) -> dict[str, bytes]:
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
