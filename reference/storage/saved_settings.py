"""The tokenizer_config.json that `save` writes, so that transformers opens the folder alike."""

from typing import Any

from ..formats.folder.roles import input_names, usual_roles
from ..formats.folder.settings import DECODER, TOKEN_LISTS, FolderSettings
from ..formats.folder.tokens import described
from ..formats.model_file import Files
from ..formats.sapnous_files import CONFIG, ROLES_FILE
from ..pipeline import Pipeline
from .saved import PRETRAINED_KEY

GENERAL_CLASS = "PreTrainedTokenizerFast"
"""The class of transformers that takes a tokenizer.json as it is, and knows nothing more."""
Config = dict[str, Any]


def settings_of(files: Files) -> Config:
    """Return all that the files set, such as the chat template, but not their list of tokens."""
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


def beside_tokenizer_json(pipeline: Pipeline, config: Config, *, has_class: bool) -> Config:
    """`has_class` says that a config.json in the folder tells transformers the model's class."""
    config = dict(config)
    has_own_code = config.pop("auto_map", None)  # which is not saved
    if has_own_code or not (config.get("tokenizer_class") or has_class):
        config = _class_defaults(pipeline) | config | {"tokenizer_class": GENERAL_CLASS}
    if pipeline.eos_id is not None:
        config["eos_token"] = pipeline.piece_of[pipeline.eos_id]
    return config


def _class_defaults(pipeline: Pipeline) -> Config:
    """Return what a model's own class in transformers would know, and the general one does not."""
    template, special = pipeline.template, pipeline.special_tokens
    ends = [entry.piece for entry in (*template.before, *template.after)]
    roles = usual_roles(special)
    if len(template.before) == len(template.after) == 1 and set(ends) <= special.keys():
        roles |= {"cls_token": ends[0], "sep_token": ends[1]}  # RoBERTa's are `<s>` and `</s>`
    return roles | input_names(template)


def beside_own_files(pipeline: Pipeline, config: Config) -> Config:
    """The model's files lack the tokens that were added, and transformers reads no manifest."""
    listed = (described(token) for token in pipeline.all_added_tokens if token.id is not None)
    tokens = {str(fields.pop("id")): fields for fields in listed}
    return config | {DECODER: tokens}
