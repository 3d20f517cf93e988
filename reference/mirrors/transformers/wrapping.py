"""Wrapping: one of our tokenizers becomes a `TokenmirrorTokenizer`, and runs its own stages.

own_model.py makes the backend. This file gives transformers the settings that go with it, and saves
what a tokenizer.json would otherwise hold. An adopted tokenizer passes through these methods.
"""

import json
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from transformers import PreTrainedTokenizerBase, TokenizersBackend

from ...formats.folder.roles import input_names
from ...formats.model_file import ModelFile, PathLike, write_bytes
from ...storage.pickling import check_stamp, stamped
from ...storage.saved import PRETRAINED_KEY, TEMPLATE_KEY
from ...tokenizer import Tokenizer, pipeline_of, source_of
from . import own_model
from .common import Common
from .departures import DECIDES
from .description import state_of
from .layout import Added, read_template
from .loading import roles_of

ONLY_FOR_THEIR_CLASSES = (*DECIDES, "language", "task", "src_lang", "tgt_lang", "fix_mistral_regex")


class Wrapping(Common):
    @property
    def _wraps(self) -> bool:
        return self._adopted is None

    def _wrap(self, tokenizer: Tokenizer, settings: dict[str, Any]) -> None:
        self.tokenizer, pipeline = tokenizer, pipeline_of(tokenizer)
        self._tokenizer = own_model.OwnModel(tokenizer, _wants_prefix(tokenizer, settings)).host
        roles, source = roles_of(tokenizer), source_of(tokenizer)
        if "extra_special_tokens" not in settings:
            others = [token for token in tokenizer.special_tokens if token not in roles.values()]
            settings["extra_special_tokens"] = others + settings.pop(
                "additional_special_tokens", []
            )
        if settings.pop("backend", None) == "custom":  # as first saved, without the model's flags
            listed, own = settings.get("added_tokens_decoder", {}), self.added_tokens_decoder
            settings["added_tokens_decoder"] = {i: t for i, t in listed.items() if i not in own}
        settings = roles | input_names(pipeline.template) | settings
        settings[PRETRAINED_KEY] = source.stamp(sorted(source.files), sorted(source.folder))
        if (stored := settings.pop(TEMPLATE_KEY, None)) is not None:
            check_stamp(stored, f"the {TEMPLATE_KEY}")
            self._tokenizer.post_processor = own_model.read_post_processor(stored["post_processor"])
        asked: dict[str, bool] = {
            key: settings.pop(key) for key in ("add_bos_token", "add_eos_token") if key in settings
        }
        TokenizersBackend.__init__(self, **settings)
        self._set_ends(asked)

    def _set_ends(self, asked: Mapping[str, bool]) -> None:
        """Whichever of the BOS and the EOS is not asked about stays as the template has it."""
        parts = read_template(self._tokenizer.post_processor, False, add_special=True).parts
        now = {
            "add_bos_token": isinstance(parts[0], Added),
            "add_eos_token": isinstance(parts[-1], Added),
        }
        self._add_bos_token, self._add_eos_token = (now | dict(asked)).values()
        if now | dict(asked) != now:
            self.update_post_processor()

    # ---- Saving

    def _save_pretrained(self, save_directory: PathLike, file_names: Any, **options: Any) -> Any:
        if not self._wraps:
            return super()._save_pretrained(save_directory, file_names, **options)
        # There is no tokenizer.json, so the config has what that would say beyond the model.
        config = ModelFile.read(file_names[0]).json_object()
        tokens = self.added_tokens_decoder.items()
        config["added_tokens_decoder"] = {str(id_): token.__getstate__() for id_, token in tokens}
        template = json.loads(state_of(self._tokenizer.post_processor))
        own = own_model.post_processor_for(pipeline_of(self.tokenizer).template)
        if template != json.loads(state_of(own)):
            config[TEMPLATE_KEY] = stamped(post_processor=template)
        write_bytes(
            Path(file_names[0]), (json.dumps(config, indent=2, sort_keys=True) + "\n").encode()
        )
        options["legacy_format"] = None
        return PreTrainedTokenizerBase._save_pretrained(self, save_directory, file_names, **options)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_tokenizer" in state:
            self.__dict__.update(state)
            return
        # As first released, it was a slow tokenizer, which kept its added tokens itself.
        old = "_pieces", "_ids", "_own_tokens", "_has_new_tokens", "tokens_trie"
        self.__dict__.update(
            {k: v for k, v in state.items() if k not in old and "_added_" not in k}
        )
        prefixes = _wants_prefix(self.tokenizer, self.init_kwargs)
        self._tokenizer = own_model.OwnModel(self.tokenizer, prefixes).host
        own, listed = self.added_tokens_decoder, sorted(state["_added_tokens_decoder"].items())
        self.add_tokens([token for id_, token in listed if id_ not in own])
        self.backend = self.init_kwargs["backend"] = "tokenizers"
        self._set_ends({})

    # ---- Encoding and decoding

    def _decode(self, token_ids: Any, skip_special_tokens: bool = False, **kwargs: Any) -> str:
        if skip_special_tokens and self._wraps and isinstance(token_ids, list):
            # A tokenizer.json's EOS need not be special.
            eos_id = self.eos_token_id
            token_ids = (
                [id_ for id_ in token_ids if id_ != eos_id] if eos_id in token_ids else token_ids
            )
        return str(super()._decode(token_ids, skip_special_tokens=skip_special_tokens, **kwargs))

    def _encode_without_added_tokens(self, text: str) -> list[int]:
        if self._wraps:
            return list(self.encode(text, add_special_tokens=False, split_special_tokens=True))
        return list(super()._encode_without_added_tokens(text))


def _wants_prefix(tokenizer: Tokenizer, settings: Mapping[str, Any]) -> bool:
    """Return whether a space is to be added, and name the settings that cannot be honoured."""
    pipeline, wanted = pipeline_of(tokenizer), settings.get("add_prefix_space")
    named = [name for name in ONLY_FOR_THEIR_CLASSES if settings.get(name) is not None]
    takes_it = own_model.takes_prefix_space(pipeline)
    if wanted is not None and takes_it and (wanted or not own_model.has_prefix_space(pipeline)):
        named.remove("add_prefix_space")
    if named:
        warnings.warn(
            f"{' and '.join(named)} cannot be applied, since a model of the kind {tokenizer.kind} "
            "keeps the ids that `load` gives; from_pretrained with no kind applies such settings "
            "to the models that transformers opens",
            stacklevel=4,
        )
    return bool(wanted and takes_it)
