"""Any of our tokenizers as a `PreTrainedTokenizer` of transformers 5.

Importing this module registers its classes with `AutoTokenizer`.
"""

import os
from collections.abc import Callable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, ClassVar, Self

from .finding import find_source
from .formats.model_file import PathLike, write_bytes
from .formats.places import locate
from .formats.sapnous_files import CONFIG
from .ids import UnknownIdError
from .mirrors.sapnous.storage import HUB_OPTIONS
from .pipeline import Entry
from .saved import PRETRAINED_FOLDER, PRETRAINED_KEY, stamped_source
from .tokenizer import Tokenizer, pipeline_of, source_of

try:
    from transformers import AutoTokenizer, PreTrainedConfig, PreTrainedTokenizer
except ImportError as error:
    raise ImportError(
        "this module needs transformers 5; install tokenmirror's extra `transformers`"
    ) from error

__all__ = ["SapnousTokenizer", "TokenmirrorTokenizer"]

_USUAL_SPELLINGS = {
    "bos_token": ("<s>", "<|startoftext|>"),
    "eos_token": (),
    "unk_token": ("<unk>", "[UNK]"),
    "pad_token": ("<pad>", "[PAD]", "<|pad|>"),
    "mask_token": ("<mask>", "[MASK]"),
    "sep_token": ("<sep>", "[SEP]"),
    "cls_token": ("<cls>", "[CLS]"),
}
_TAKEN_OVER = ("model_max_length", "padding_side", "truncation_side", "chat_template")


class TokenmirrorTokenizer(PreTrainedTokenizer):  # type: ignore[misc]
    """Wraps what `load` returns. Other keywords are those of `PreTrainedTokenizer`."""

    _tokenizer_class: ClassVar[type[Tokenizer]] = Tokenizer
    _default_kind: ClassVar[str | None] = None

    def __init__(self, tokenizer: Tokenizer, **kwargs: Any) -> None:
        if not isinstance(tokenizer, Tokenizer):
            given = type(tokenizer).__name__
            raise TypeError(f"give what `load` returned, not a {given}, or use from_pretrained")
        self.tokenizer = tokenizer
        self._pieces = _pieces_by_id(tokenizer)
        self._ids = {piece: id_ for id_, piece in enumerate(self._pieces)}
        self._has_new_tokens = False
        special = tokenizer.special_tokens
        roles = {r: s for r, usual in _USUAL_SPELLINGS.items() for s in usual if s in special}
        if tokenizer.eos_id is not None:
            roles["eos_token"] = self._pieces[tokenizer.eos_id]
        self._own_tokens = {*special, *roles.values()}  # a tokenizer.json's EOS need not be special
        if "extra_special_tokens" not in kwargs:
            others = [token for token in special if token not in roles.values()]
            kwargs["extra_special_tokens"] = others + kwargs.pop("additional_special_tokens", [])
        source = source_of(tokenizer)
        kwargs[PRETRAINED_KEY] = source.stamp(sorted(source.files), sorted(source.folder))
        super().__init__(**roles | kwargs)

    @classmethod
    def from_pretrained(
        cls,
        pretrained_model_name_or_path: PathLike,
        *,
        kind: str | None = None,
        corrected: bool = False,
        pattern: str | None = None,
        special_tokens: Mapping[str, int] | None = None,
        **kwargs: Any,
    ) -> Self:
        """Load what `save_pretrained` wrote, or else any model that `load` takes."""
        model = pretrained_model_name_or_path
        hub_options = {name: kwargs.pop(name) for name in HUB_OPTIONS if name in kwargs}
        place = locate(model, **hub_options)
        config_file = place.get(CONFIG)
        config = config_file.json_object() if config_file else {}
        given: dict[str, Any] = {"kind": kind, "corrected": corrected}
        given |= {"pattern": pattern, "special_tokens": special_tokens}
        if stamp := config.get(PRETRAINED_KEY):
            overruled = {key: value for key, value in given.items() if value not in (None, False)}
            source = stamped_source(stamp, place, f"{PRETRAINED_FOLDER}/")
            saved = cls._tokenizer_class(*source._replace(**overruled))
            return super().from_pretrained(model, saved, **hub_options, **kwargs)  # type: ignore[no-any-return]
        given["kind"] = kind or cls._default_kind
        tokenizer = cls._tokenizer_class(*find_source(model, **given, **hub_options))
        for passed_by_auto in "_from_auto", "_from_pipeline", "_commit_hash", "trust_remote_code":
            kwargs.pop(passed_by_auto, None)
        settings = _settings_in(config, tokenizer) | {"name_or_path": os.fspath(model)}
        if template := place.get("chat_template.jinja"):
            settings["chat_template"] = template.text()
        return cls(tokenizer, **settings | kwargs)

    def save_vocabulary(
        self, save_directory: str, filename_prefix: str | None = None
    ) -> tuple[str, ...]:
        prefix = f"{filename_prefix}-" if filename_prefix else ""
        folder = Path(save_directory, prefix + PRETRAINED_FOLDER)
        folder.mkdir(exist_ok=True)
        source = source_of(self.tokenizer)
        files = {**source.files, **source.folder}
        for name, file in files.items():
            write_bytes(folder / name, file.data)
        return tuple(str(folder / name) for name in files)

    @property
    def vocab_size(self) -> int:
        return self.tokenizer.vocab_size

    def get_vocab(self) -> dict[str, int]:
        return {**self._ids, **self._added_tokens_encoder}

    def tokenize(self, text: str, **kwargs: Any) -> list[str]:
        if kwargs.get("split_special_tokens", self.split_special_tokens):
            return [self._pieces[id_] for id_ in self.tokenizer.encode(text)]
        return super().tokenize(text, **kwargs) if self._has_new_tokens else self._tokenize(text)

    def _tokenize(self, text: str, **kwargs: Any) -> list[str]:
        # By way of the ids, since a piece that the vocabulary lacks has the unknown one's.
        return [self._pieces[id_] for id_ in self.tokenizer.encode(text, parse_special=True)]

    def _update_trie(self, unique_no_split_tokens: list[str] | None = None) -> None:
        """Leave the model's own special tokens to it, since it knows what they do to spaces."""
        for token in [*self._added_tokens_encoder, *(unique_no_split_tokens or [])]:
            if token not in self._own_tokens:
                self.tokens_trie.add(token)
                self._has_new_tokens = True

    def _convert_token_to_id(self, token: str) -> int | None:
        return self._ids.get(token, self._ids.get(str(self._special_tokens_map["unk_token"])))

    def _convert_id_to_token(self, index: int) -> str:
        if not 0 <= index < len(self._pieces):
            raise UnknownIdError(index)
        return self._pieces[index]

    def convert_tokens_to_string(self, tokens: list[str]) -> str:
        return "".join(
            self.tokenizer.decode([self._ids[token] for token in run]) if is_own else "".join(run)
            for is_own, run in groupby(tokens, self._ids.__contains__)
        )

    def build_inputs_with_special_tokens(
        self, token_ids_0: list[int], token_ids_1: list[int] | None = None
    ) -> list[int]:
        return self._in_template(token_ids_0, token_ids_1, lambda token: token.id)

    def get_special_tokens_mask(
        self,
        token_ids_0: list[int],
        token_ids_1: list[int] | None = None,
        already_has_special_tokens: bool = False,
    ) -> list[int]:
        if already_has_special_tokens:
            return list(super().get_special_tokens_mask(token_ids_0, token_ids_1, True))
        second = None if token_ids_1 is None else [0] * len(token_ids_1)
        return self._in_template([0] * len(token_ids_0), second, lambda token: 1)

    def _in_template(
        self, first: list[int], second: list[int] | None, value: Callable[[Entry], Any]
    ) -> list[int]:
        template = pipeline_of(self.tokenizer).template
        before, after = list(map(value, template.before)), list(map(value, template.after))
        if second is None:
            return before + first + after
        if after:  # BERT and RoBERTa have like templates for one text, and unlike ones for a pair
            raise ValueError(
                "this model's template for a pair of texts is not known; write its special tokens "
                "into one text, and pass add_special_tokens=False"
            )
        return before + first + before + second


class SapnousTokenizer(TokenmirrorTokenizer):
    """What `AutoTokenizer` gives for a folder whose `tokenizer_class` has this name."""

    _default_kind = "sapnous"


def _pieces_by_id(tokenizer: Tokenizer) -> list[str]:
    # transformers numbers new tokens from the count of the old, so unused ids need a name too.
    known = {
        **pipeline_of(tokenizer).piece_of,
        **{i: t for t, i in tokenizer.special_tokens.items()},
    }
    return [known.get(i, f"<unused id {i}>") for i in range(tokenizer.vocab_size)]


def _settings_in(config: Mapping[str, Any], tokenizer: Tokenizer) -> dict[str, Any]:
    """Take from another program's settings those that change no id."""
    settings = {name: config[name] for name in _TAKEN_OVER if config.get(name) is not None}
    for role in _USUAL_SPELLINGS:
        token = config.get(role)
        spelling = token.get("content") if isinstance(token, dict) else token
        if spelling in tokenizer.special_tokens:
            settings[role] = spelling
    return settings


def register(*classes: type) -> None:
    # AutoTokenizer finds a class by the name in tokenizer_config.json, but files it under a
    # configuration. One of our own keeps a model's real configuration from being replaced.
    for each in classes:
        AutoTokenizer.register(type(f"{each.__name__}Config", (PreTrainedConfig,), {}), each)


register(TokenmirrorTokenizer, SapnousTokenizer)
