"""What `TokenmirrorTokenizer.from_pretrained` finds in a folder, and who reads it."""

import os
import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import transformers
from transformers.models.auto.tokenization_auto import tokenizer_class_from_name

from ...formats.file_names import RANKS, TOKENIZER_JSON
from ...formats.folder.roles import USUAL_SPELLINGS, usual_roles
from ...formats.folder.settings import CHAT_TEMPLATE, FolderSettings
from ...formats.model_file import PathLike
from ...formats.places import NamedFile, Place, demo_names, optional_file
from ...formats.sapnous_files import SETTINGS_FILES
from ...storage.pickling import check_stamp
from ...storage.saved import MANIFEST
from ...tokenizer import Tokenizer
from .departures import keep_file_ids

CLASS_KEY = "tokenmirror_class"
"""In a saved tokenizer_config.json, the class of transformers that had opened the model."""


def opened_by_transformers(
    model: PathLike, place: Place, config: Mapping[str, Any], keywords: Mapping[str, Any]
) -> Any:
    """Return its tokenizer, with the ids of the tokenizer.json, or None if the model is for us."""
    if isinstance(place, NamedFile) or model in demo_names():
        return None
    model = os.path.expanduser(model)  # noqa: PTH111  # as `load` does
    file, options = optional_file(place, TOKENIZER_JSON), {"trust_remote_code": False, **keywords}
    if stamp := config.get(CLASS_KEY):
        tokenizer = _saved_class(stamp, place).from_pretrained(model, **options)
    elif keywords.get("_from_auto") or config.get("tokenizer_class") == "TokenmirrorTokenizer":
        return None  # AutoTokenizer would only ask us
    elif not file and (optional_file(place, MANIFEST) or optional_file(place, RANKS)):
        return None  # it would take any rank file for one of cl100k's family
    else:
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(model, **options)
        except Exception:  # of any class. Our own readers then take the files, or say why not
            return None
    if file and isinstance(tokenizer, transformers.TokenizersBackend):
        with suppress(ValueError):  # a component in Python, of which accelerating will warn
            keep_file_ids(tokenizer, file, keywords, config)
    is_decided = file or {*config, *keywords} & {"tokenizer_class", "add_bos_token"}
    if not is_decided and _leaves_out_its_bos(tokenizer):
        warnings.warn(
            f"{place} names no tokenizer class, so transformers starts no text with "
            f"{tokenizer.bos_token}; give add_bos_token, or a kind for the ids that `load` gives",
            stacklevel=3,
        )
    return tokenizer


def _leaves_out_its_bos(tokenizer: Any) -> bool:
    """transformers' general class does so for a lone SentencePiece model, such as Llama 2's."""
    is_general = type(tokenizer) is transformers.TokenizersBackend
    return is_general and tokenizer.bos_token_id not in (None, *tokenizer.encode(""))


def _saved_class(stamp: Any, place: Place) -> Any:
    what = f"the tokenizer in {place}"
    if not isinstance(stamp, dict):
        raise ValueError(f"{what} has a damaged {CLASS_KEY}")
    check_stamp(stamp, what)
    found = tokenizer_class_from_name(name := str(stamp.get("name")))
    if not (isinstance(found, type) and issubclass(found, transformers.TokenizersBackend)):
        raise ValueError(f"{what} needs the class {name!r:.60}, which this transformers lacks")
    return found


def settings_in(place: Place, tokenizer: Tokenizer) -> dict[str, Any]:
    """Take from another program's settings those that change no id."""
    folder = FolderSettings({n: file for n in SETTINGS_FILES if (file := optional_file(place, n))})
    settings = folder.taken_over()
    for role in *USUAL_SPELLINGS, "eos_token":
        if (token := folder.role(role)) and token.piece in tokenizer.special_tokens:
            settings[role] = token.piece
    if template := optional_file(place, CHAT_TEMPLATE):
        settings["chat_template"] = template.text()
    return settings


def roles_of(tokenizer: Tokenizer) -> dict[str, Any]:
    """Return the roles that a model's tokens have by their spelling."""
    roles = usual_roles(tokenizer.special_tokens)
    if tokenizer.eos_id is not None and (eos := tokenizer.id_to_token(tokenizer.eos_id)):
        roles["eos_token"] = eos
    return roles
