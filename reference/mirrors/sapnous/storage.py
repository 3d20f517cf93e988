"""Setting a Sapnous tokenizer up, and keeping it: in a folder, or in a pickle."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from ...engine import Engine
from ...formats import sapnous_files
from ...formats.byte_bpe import byte_bpe
from ...formats.model_file import ModelFile, PathLike, write_text
from ...formats.places import locate
from ...formats.sapnous_files import Ranks, Saved
from ...formats.vocab_merges import merges_text, read_vocab
from ...pipeline.pre_tokenizers import patterns
from ...storage.pickling import check_stamp, stamped
from .calls import Calls
from .lengths import NO_LIMIT, checked_side
from .special_tokens import ADDITIONAL, ROLES

OWN_TOKENS = {
    "unk_token": "<|endoftext|>",
    "bos_token": "<|startoftext|>",
    "eos_token": "<|endoftext|>",
    "pad_token": "<|pad|>",
    "vision_start_token": "<|vision_start|>",
    "vision_end_token": "<|vision_end|>",
    "image_token": "<|image|>",
    "video_token": "<|video|>",
}
MEDIA_ROLES = [role for role in OWN_TOKENS if role not in ROLES]
SETTINGS = {
    **dict.fromkeys((*ROLES, ADDITIONAL)),
    **OWN_TOKENS,
    "special_tokens": None,
    "add_prefix_space": False,
    "model_max_length": NO_LIMIT,
    "model_input_names": Calls.model_input_names,
    "padding_side": "right",
    "truncation_side": "right",
    "clean_up_tokenization_spaces": True,
    "split_special_tokens": False,
    "name_or_path": "",
}
HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "token", "revision", "subfolder")


class Storage(Calls):
    _new_engine = Engine

    vocab_file: PathLike
    merges_file: PathLike | None
    vision_start_token: str
    vision_end_token: str
    image_token: str
    video_token: str
    add_prefix_space: bool
    clean_up_tokenization_spaces: bool
    split_special_tokens: bool
    name_or_path: str

    def _set_up(
        self,
        vocab: dict[str, int],
        ranks: Ranks,
        given: dict[str, Any],
        *,
        corrected: bool,
        saved: Saved | None = None,
    ) -> None:
        settings = _complete(given, corrected)
        at_start = settings.pop("special_tokens")
        self._special_tokens = at_start or {role: _text(settings[role]) for role in OWN_TOKENS}
        self._corrected, self._ranks, self._roles = corrected, ranks, {}
        for name, value in settings.items():
            setattr(self, name, value)
        self._vocab = vocab
        self._merges = {pair: rank for pair, rank in ranks.items() if len(pair) == 2}
        self._whole_words = frozenset(filter(None, self._special_tokens.values()))
        pipeline = byte_bpe(
            vocab,
            self._merges,
            pattern=patterns.SAPNOUS,
            encoding="utf-8" if corrected else "latin-1",
            whole_words=self._whole_words,
        )
        self._engine = self._new_engine(pipeline)
        self._set_added(dict(saved.added) if saved else {}, saved.cut_out if saved else [])
        if corrected and not (saved and saved.corrected):
            self.add_tokens([t for t in self._special_tokens.values() if t], special_tokens=True)
            media = [settings[role] for role in MEDIA_ROLES if settings[role]]
            self.add_special_tokens({ADDITIONAL: media}, replace_additional_special_tokens=False)
            self.sanitize_special_tokens()

    @property
    def special_tokens(self) -> Mapping[str, str]:
        """The eight tokens that the tokenizer was made with."""
        return MappingProxyType(self._special_tokens)

    @property
    def bpe_ranks(self) -> Mapping[tuple[str, ...], int]:
        return MappingProxyType(self._ranks)

    @classmethod
    def from_pretrained(
        cls, pretrained_model_name_or_path: PathLike, *, corrected: bool = False, **kwargs: Any
    ) -> Self:
        """Load from a folder or a Hub id. Other keywords are the constructor's, or the Hub's."""
        model = pretrained_model_name_or_path
        place = locate(model, **{name: kwargs.pop(name) for name in HUB_OPTIONS if name in kwargs})
        files = {name: file for name in sapnous_files.SETTINGS_FILES if (file := place.get(name))}
        named = {"vocab.json": kwargs.pop("vocab_file", None)}
        named["merges.txt"] = kwargs.pop("merges_file", None)
        for name, path in named.items():
            if file := ModelFile.read(path) if path else place.get(name):
                files[name] = file
        if "vocab.json" not in files:
            raise FileNotFoundError(f"{os.fspath(model)} has no vocab.json")
        tokenizer = cls._from_files(files, corrected, {"name_or_path": os.fspath(model), **kwargs})
        if named["vocab.json"]:  # the one form of this call that works in the source does this
            tokenizer.sanitize_special_tokens()
        return tokenizer

    @classmethod
    def _from_files(
        cls, files: Mapping[str, ModelFile], corrected: bool, overrides: dict[str, Any]
    ) -> Self:
        saved = sapnous_files.read_saved(files)
        corrected = corrected or saved.corrected
        vocab = read_vocab(files["vocab.json"])
        merges = files.get("merges.txt") if saved.has_merges else None
        ranks = sapnous_files.read_ranks(merges, vocab, corrected=corrected) if merges else {}
        # Other programs' settings files hold much that means nothing here.
        settings = {name: value for name, value in saved.settings.items() if name in SETTINGS}
        tokenizer = cls.__new__(cls)
        tokenizer.vocab_file = files["vocab.json"].name
        tokenizer.merges_file = merges.name if merges else None
        tokenizer._set_up(vocab, ranks, settings | overrides, corrected=corrected, saved=saved)
        return tokenizer

    def save_vocabulary(
        self, save_directory: PathLike, filename_prefix: str | None = None
    ) -> tuple[str, str] | str:
        """Write vocab.json and merges.txt, and return their paths; without merges, the one path."""
        vocab_path = Path(save_directory, f"{filename_prefix or ''}vocab.json")
        write_text(vocab_path, json.dumps(self._vocab, ensure_ascii=False))
        if not self.merges_file:
            return str(vocab_path)
        merges_path = Path(save_directory, f"{filename_prefix or ''}merges.txt")
        ranks = self._merges
        write_text(merges_path, merges_text(sorted(ranks, key=ranks.__getitem__)))
        return str(vocab_path), str(merges_path)

    def save_pretrained(
        self, save_directory: PathLike, *, filename_prefix: str | None = None
    ) -> tuple[str, ...]:
        """Write all that `from_pretrained` needs to give this tokenizer back. Return the paths."""
        Path(save_directory).mkdir(parents=True, exist_ok=True)
        saved = self._saved()
        del saved.settings["name_or_path"]
        roles = {role: value for role, value in self._roles_as_plain_data().items() if value}
        written = self.save_vocabulary(save_directory, filename_prefix)
        paths = []
        for name, text in sapnous_files.settings_texts(saved, roles).items():
            paths.append(
                Path(save_directory, f"{filename_prefix}-{name}" if filename_prefix else name)
            )
            write_text(paths[-1], text)
        config, roles_path, added = map(str, paths)
        return config, roles_path, *([written] if isinstance(written, str) else written), added

    def _saved(self) -> Saved:
        settings = {name: getattr(self, name) for name in SETTINGS} | self._roles_as_plain_data()
        settings |= {role: _text(settings[role]) for role in MEDIA_ROLES}
        settings["special_tokens"] = dict(self._special_tokens)
        cut_out, has_merges = self.unique_no_split_tokens, bool(self.merges_file)
        return Saved(settings, dict(self._added), cut_out, has_merges, self._corrected)

    def __getstate__(self) -> dict[str, Any]:
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        others = {name: value for name, value in public.items() if name not in SETTINGS}
        saved = vars(self._saved())
        return stamped(vocab=self._vocab, ranks=self._ranks, saved=saved, attributes=others)

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_stamp(state)
        saved = Saved(**state["saved"])
        vocab, ranks = state["vocab"], state["ranks"]
        self._set_up(vocab, ranks, saved.settings, corrected=saved.corrected, saved=saved)
        vars(self).update(state["attributes"])


def _complete(given: dict[str, Any], corrected: bool) -> dict[str, Any]:
    """Check the constructor's keywords, and fill in the defaults."""
    settings: dict[str, Any] = SETTINGS | {"clean_up_tokenization_spaces": not corrected} | given
    older_name = settings.pop("max_len", None)
    if unknown := settings.keys() - SETTINGS.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    limit = given.get("model_max_length", older_name)
    settings["model_max_length"] = NO_LIMIT if limit is None else limit
    settings["model_input_names"] = list(settings["model_input_names"])
    for side in "padding_side", "truncation_side":
        checked_side(side, settings[side])
    if not isinstance(settings[ADDITIONAL], list | tuple | None):
        raise AssertionError(f"{ADDITIONAL} must be a list of tokens")
    return settings


def _text(token: Any) -> Any:
    if isinstance(token, dict):
        return token.get("content")
    return None if token is None else str(token)
