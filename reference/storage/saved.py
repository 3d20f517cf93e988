"""Finding the source of a tokenizer in a folder that this project wrote.

Where `save` writes a model's own files, a manifest beside them says how they are read.
`TokenmirrorTokenizer.save_pretrained` says so in tokenizer_config.json, and has a subfolder.
"""

import json
import warnings
from typing import Any

from ..formats.file_names import TOKENIZER_JSON
from ..formats.folder.settings import FOLDER_FILES, MODEL_CONFIG, FolderSettings
from ..formats.folder.tokens import added_tokens_of
from ..formats.model_file import Files, ModelFile, model_hash
from ..formats.places import Place, optional_file
from ..formats.sapnous_files import CONFIG, SETTINGS_FILES
from ..formats.tiktoken import checked_special_tokens
from ..kinds import KINDS
from .source import Source, check_source_stamp

MANIFEST = "tokenmirror.json"
PRETRAINED_KEY = "tokenmirror_model"
PRETRAINED_FOLDER = "tokenmirror"
"""The model's files are kept apart there, since some have the names that transformers writes."""
TEMPLATE_KEY = "tokenmirror_template"
"""Beside PRETRAINED_KEY, the wrapper's post-processor if it is no longer the model's own."""


def manifest_of(source: Source) -> dict[str, Any]:
    folder = dict(source.folder)
    network = folder.pop(MODEL_CONFIG).json_object() if MODEL_CONFIG in folder else {}
    return source.stamp(sorted(source.files), sorted(folder)) | {
        "sha256": model_hash(_without_settings(source.files)),
        "network": {
            key: network[key] for key in ("tokenizer_class", "model_type") if key in network
        },
    }


def find_saved(place: Place) -> Source | None:
    """Return None unless the tokenizer that was last saved in the place is one of ours."""
    config = optional_file(place, CONFIG)
    is_ours = config and PRETRAINED_KEY.encode() in config.data
    if config and is_ours and (stamp := config.json_object().get(PRETRAINED_KEY)):
        return _with_later_tokens(stamped_source(stamp, place, f"{PRETRAINED_FOLDER}/"), place)
    if not (file := optional_file(place, MANIFEST)):
        return None
    manifest = file.json_object()
    # `save` leaves no tokenizer.json but its own, so another program has written this one since.
    if TOKENIZER_JSON not in str(manifest.get("files")) and optional_file(place, TOKENIZER_JSON):
        return None
    source = stamped_source(manifest, place)
    if manifest.get("sha256") != model_hash(_without_settings(source.files)):
        raise file.error(
            f"was saved with another {' or '.join(_without_settings(source.files))}; restore the "
            f"model's files, or delete {MANIFEST} to read them as they are"
        )
    if network := manifest.get("network"):
        config = ModelFile(file.name, json.dumps(network).encode())
        return source._replace(folder={**source.folder, MODEL_CONFIG: config})
    return source


def stamped_source(stamp: Any, place: Place, prefix: str = "") -> Source:
    """Read the files that a stamp names. `prefix` leads from the place to them."""
    what = f"the tokenizer in {place}"
    damaged = ValueError(f"{what} has a damaged description of its model")
    if not isinstance(stamp, dict):
        raise damaged
    check_source_stamp(stamp, what)
    kind, groups = (
        KINDS.get(str(stamp.get("kind"))),
        (stamp.get("files", 0), stamp.get("folder", [])),
    )
    match *groups, stamp.get("corrected"), stamp.get("pattern"):
        case list(), list(), int(), str() | None if kind:
            files, folder = (
                {n: _saved_file(place, prefix, n) for n in map(str, g)} for g in groups
            )
        case _:
            raise damaged
    if not files.keys() >= set(kind.needs):
        raise damaged
    if stamp.get("special_tokens") is not None:
        checked_special_tokens(stamp["special_tokens"])
    return Source.from_stamp(stamp, files, folder)


def _saved_file(place: Place, prefix: str, name: str) -> ModelFile:
    is_model_file = any(name in kind.needs + kind.may_have for kind in KINDS.values())
    if not ((is_model_file or name in FOLDER_FILES) and (file := place.get(prefix + name))):
        raise FileNotFoundError(f"{place} has no model file {prefix}{name}")
    return file


def _with_later_tokens(source: Source, place: Place) -> Source:
    """Add the tokens and the EOS that were given to the wrapper. Its list has the model's too."""
    settings = FolderSettings({n: file for n in SETTINGS_FILES if (file := place.get(n))})
    if unapplied := [key for key in ("add_prefix_space", TEMPLATE_KEY) if settings.get(key)]:
        warnings.warn(
            f"{place} has {' and '.join(unapplied)}, which only TokenmirrorTokenizer applies",
            stacklevel=5,
        )
    pipeline, source = source.read()
    known = added_tokens_of(pipeline)
    additions = source.additions.with_tokens(
        token
        for _, token in settings.tokens
        if token.piece not in known and token.id != pipeline.eos_id
    )
    if (eos := settings.role("eos_token")) and pipeline.id_of.get(eos.piece, -1) != pipeline.eos_id:
        additions = additions._replace(eos_token=eos.piece)
    kept = settings.taken_over()
    kept |= {key: token.piece for key, token in settings.named_tokens() if key.endswith("_token")}
    config = ModelFile(settings.files[CONFIG].name, json.dumps(kept).encode())
    return source._replace(additions=additions, passed_on={CONFIG: config})


def _without_settings(files: Files) -> Files:
    return {name: file for name, file in files.items() if name not in SETTINGS_FILES}
