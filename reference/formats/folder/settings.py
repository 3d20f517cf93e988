"""Reading tokenizer_config.json and its companions, with the precedence that transformers has."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ...algorithms.added_tokens import AddedToken
from ...fork_safety import lazy
from ..hub import NotCachedError
from ..model_file import Files, ModelFile
from ..places import Place
from ..sapnous_files import ADDED_FILE, CONFIG, ROLES_FILE, SETTINGS_FILES

MODEL_CONFIG = "config.json"
"""The network's settings. Its type decides the tokenizer's class where nothing else does."""
FOLDER_FILES = (*SETTINGS_FILES, MODEL_CONFIG)
CHAT_TEMPLATE = "chat_template.jinja"
TAKEN_OVER = (
    *("model_max_length", "padding_side", "truncation_side", "chat_template"),
    *("model_input_names", "clean_up_tokenization_spaces"),
)
DECODER = "added_tokens_decoder"
TOKEN_LISTS = ("additional_special_tokens", "extra_special_tokens")
FLAGS = ("special", "single_word", "lstrip", "rstrip")
LARGEST_ID = 2**32 - 2


def gather_settings(place: Place, *, needs_class: bool) -> Files:
    files, unknown = {}, []
    for name in SETTINGS_FILES:
        try:
            if file := place.get(name):
                files[name] = file
        except NotCachedError:
            unknown.append(name)
    if unknown:
        warnings.warn(
            f"the cache does not know whether {place} has {' or '.join(unknown)}, which could "
            "change ids; load it once while the Hub can be reached",
            RuntimeWarning,
            stacklevel=2,
        )
    if needs_class and not FolderSettings(files).class_name:
        with suppress(NotCachedError, ValueError):  # any program may have a file of this name
            if (file := place.get(MODEL_CONFIG)) and FolderSettings(
                {MODEL_CONFIG: file}
            ).class_name:
                files[MODEL_CONFIG] = file
    return files


class FolderSettings:
    """The settings of all the folder's files, as one table.

    The normalizers are not known here. So a token's `normalized` is not yet its normalized text,
    and only marks it as one that is looked for in normalized text.
    """

    def __init__(self, files: Files) -> None:
        self.files = {name: files[name] for name in FOLDER_FILES if name in files}
        self._fields = {name: file.json_object() for name, file in self.files.items()}
        config = self._fields.get(CONFIG, {})
        # special_tokens_map.json is the older way, so a config of the newer way overrules it.
        order = (ROLES_FILE, CONFIG) if DECODER in config else (CONFIG, ROLES_FILE)
        self._file_of = {key: name for name in order for key in self._fields.get(name, ())}
        for key in "tokenizer_class", "model_type":
            if not self.get(key) and self._fields.get(MODEL_CONFIG, {}).get(key):
                self._file_of[key] = MODEL_CONFIG

    def get(self, key: str) -> Any:
        return self._fields[self._file_of[key]][key] if key in self._file_of else None

    def taken_over(self) -> dict[str, Any]:
        """Return the settings that change no id, and so can be taken from any folder."""
        return {key: value for key in TAKEN_OVER if (value := self.get(key)) is not None}

    def file_of(self, key: str) -> ModelFile:
        return self.files[self._file_of[key]]

    def comes_from(self, key: str, name: str) -> bool:
        return self._file_of.get(key) == name

    def flag(self, key: str, default: bool) -> bool:
        value = self.get(key)
        if value is not None and not isinstance(value, bool):
            raise self.file_of(key).error(f"must have true or false for {key}, not {value!r:.40}")
        return default if value is None else value

    @property
    def class_key(self) -> str:
        return "tokenizer_class" if self.get("tokenizer_class") else "model_type"

    @property
    def class_name(self) -> str:
        """`XLMRobertaTokenizerFast` and the type `xlm-roberta` both give `xlmroberta`."""
        return re.sub(r"tokenizer(fast)?$|[-_]", "", str(self.get(self.class_key) or "").lower())

    def role(self, key: str) -> AddedToken | None:
        """Return the token that a key such as `eos_token` names. It has no id."""
        value = self.get(key)
        return _token(self.file_of(key), value, None, special=True) if value else None

    def named_tokens(self) -> Iterator[tuple[str, AddedToken]]:
        """Yield each token that has a role, with the key that names it. None has an id."""
        for key in self._file_of:
            values = self.get(key)
            if key in TOKEN_LISTS and isinstance(values, list | dict):
                values = values.values() if isinstance(values, dict) else values
            elif key.endswith("_token") and isinstance(values, str | dict):
                values = [values]
            else:
                continue
            for value in filter(None, values):
                yield key, _token(self.file_of(key), value, None, special=True)

    @lazy
    def tokens(self) -> list[tuple[ModelFile, AddedToken]]:
        """The tokens that have an id, each with the file that gives it."""
        named = {token.piece for _, token in self.named_tokens()}
        listed = self.get(DECODER) or {}
        if not isinstance(listed, Mapping):
            raise self.file_of(DECODER).error(f"must have an object for {DECODER}")
        tokens = []
        for key, value in listed.items():
            file = self.file_of(DECODER)
            id_ = _checked_id(file, int(key) if re.fullmatch("[0-9]{1,10}", key) else key)
            token = _token(file, value, id_, special=False)
            tokens.append((file, token._replace(special=True) if token.piece in named else token))
        pieces = {token.piece for _, token in tokens}
        # transformers reads this list late unless the config has it. By then it has taken the
        # list's tokens for ordinary ones, which are looked for in normalized text.
        late = None if TOKEN_LISTS[0] in self._fields.get(CONFIG, ()) else TOKEN_LISTS[0]
        early = {token.piece for key, token in self.named_tokens() if key != late}
        for piece, id_ in self._fields.get(ADDED_FILE, {}).items():
            file = self.files[ADDED_FILE]
            if piece not in pieces:
                token = _token(file, piece, _checked_id(file, id_), special=piece in early)
                tokens.append((file, token._replace(special=piece in named)))
        return [(file, token) for file, token in tokens if token.piece]


def _checked_id(file: ModelFile, id_: object) -> int:
    if type(id_) is not int or not 0 <= id_ <= LARGEST_ID:
        raise file.error(f"gives a token {id_!r:.40}, which is not an id")
    return id_


def _token(file: ModelFile, value: object, id_: int | None, *, special: bool) -> AddedToken:
    """A token is its spelling, or an object with that as `content` and with flags."""
    fields = value if isinstance(value, dict) else {"content": value}
    piece = fields.get("content")
    if not isinstance(piece, str) or re.search("[\ud800-\udfff]", piece):
        raise file.error(f"has {value!a:.40}, which is not a token")
    if not all(fields.get(flag) in (None, False, True) for flag in (*FLAGS, "normalized")):
        raise file.error(f"must have true or false for each flag of {piece!r:.40}")
    flags = {flag: bool(fields.get(flag)) for flag in FLAGS}
    flags["special"] |= special
    is_normalized = fields.get("normalized", not flags["special"])
    return AddedToken(piece, id_, normalized=piece if is_normalized else None, **flags)
