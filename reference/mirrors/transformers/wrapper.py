"""`TokenmirrorTokenizer`: a fast tokenizer of transformers for any model that we read.

It either *wraps* one of our tokenizers, and runs that one's stages. Or, for a model that
transformers can open, it *adopts* transformers' tokenizer, and then has that one's class as a base.
"""

import json
import os
import warnings
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

from transformers import PreTrainedTokenizer, PreTrainedTokenizerBase, TokenizersBackend

from ...fork_safety import lazy
from ...formats.file_names import TOKENIZER_JSON
from ...formats.model_file import ModelFile, PathLike, write_bytes
from ...formats.places import locate
from ...formats.sapnous_files import CONFIG
from ...storage.finding import find_source
from ...storage.pickling import check_stamp, stamped
from ...storage.saved import PRETRAINED_FOLDER, PRETRAINED_KEY, TEMPLATE_KEY, stamped_source
from ...tokenizer import Tokenizer, pipeline_of, source_of
from ..sapnous.storage import HUB_OPTIONS
from . import own_model
from .accelerate import accelerate_with, batch_decode
from .accelerated import Accelerated
from .departures import DECIDES
from .description import state_of
from .layout import Added, read_template
from .loading import CLASS_KEY, opened_by_transformers, roles_of, settings_in

ONLY_FOR_THEIR_CLASSES = (*DECIDES, "language", "task", "src_lang", "tgt_lang", "fix_mistral_regex")
THEIRS_FIRST = (
    *("batch_decode", "build_inputs_with_special_tokens", "create_token_type_ids_from_sequences"),
    *("get_special_tokens_mask", "save_vocabulary"),
)
"""Where an adopted class has its own version of one of these methods, that holds."""


class _AlsoSlow(PreTrainedTokenizer):  # type: ignore[misc]
    """For programs that ask for that class, or call its `prepare_for_model`."""

    __init__ = PreTrainedTokenizerBase.__init__


class Wrapper(TokenizersBackend, _AlsoSlow):  # type: ignore[misc]
    _tokenizer_class: ClassVar[type[Tokenizer]] = Tokenizer
    _backend_type: ClassVar[type[Accelerated]]
    _default_kind: ClassVar[str | None] = None
    _adopted: ClassVar[tuple[Any, Any] | None] = None
    """In a class that was made for adopting: our class and transformers'."""

    def __init__(self, tokenizer: Tokenizer, **kwargs: Any) -> None:
        if isinstance(tokenizer, _Opened):
            self._adopt(tokenizer.tokenizer)
        elif isinstance(tokenizer, Tokenizer):
            self._wrap(tokenizer, kwargs)
        else:
            given = type(tokenizer).__name__
            raise TypeError(f"give what `load` returned, not a {given}, or use from_pretrained")

    def _adopt(self, theirs: Any) -> None:
        self.__dict__.update(vars(theirs))
        classes: tuple[type, type] = type(self), type(theirs)
        self.__class__ = _adopting(*classes)
        # Code that came with a model is not saved, so its nearest base stands for it.
        base = next(c for c in type(theirs).__mro__ if c.__module__.startswith("transformers."))
        self.init_kwargs[CLASS_KEY] = stamped(name=base.__name__)
        self.init_kwargs.pop("auto_map", None)
        self._auto_class = None
        accelerate_with(self._backend_type, self)

    def _wrap(self, tokenizer: Tokenizer, settings: dict[str, Any]) -> None:
        self.tokenizer, pipeline = tokenizer, pipeline_of(tokenizer)
        self._tokenizer = own_model.OwnModel(tokenizer, _wants_prefix(tokenizer, settings)).host
        roles, template, source = roles_of(tokenizer), pipeline.template, source_of(tokenizer)
        if "extra_special_tokens" not in settings:
            others = [token for token in tokenizer.special_tokens if token not in roles.values()]
            settings["extra_special_tokens"] = others + settings.pop(
                "additional_special_tokens", []
            )
        if template.after and any(slot.type_id for slot in template.pair or ()):  # as BERT's has
            settings.setdefault(
                "model_input_names", ["input_ids", "token_type_ids", "attention_mask"]
            )
        if settings.pop("backend", None) == "custom":  # as first saved, without the model's flags
            listed, own = settings.get("added_tokens_decoder", {}), self.added_tokens_decoder
            settings["added_tokens_decoder"] = {i: t for i, t in listed.items() if i not in own}
        settings = roles | settings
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

    @lazy
    def tokenizer(self) -> Tokenizer:
        """What `load` gives. For an adopted tokenizer, that is from the backend's description."""
        fields = json.loads(self._tokenizer.to_str()) | {"truncation": None, "padding": None}
        files = {TOKENIZER_JSON: fields, CONFIG: {"eos_token": self.eos_token}}
        written = {name: ModelFile(name, json.dumps(files[name]).encode()) for name in files}
        return self._tokenizer_class("hf", written, corrected=True)

    # ---- Loading and saving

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
        """Open what `save_pretrained` wrote, what transformers opens, or what `load` takes."""
        model = pretrained_model_name_or_path
        given: dict[str, Any] = {"kind": kind, "corrected": corrected}
        given |= {"pattern": pattern, "special_tokens": special_tokens}
        if cls._adopted:
            return cls._adopted[0].from_pretrained(model, **given, **kwargs)  # type: ignore[no-any-return]
        hub_options = {name: kwargs.pop(name) for name in HUB_OPTIONS if name in kwargs}
        place = locate(model, **hub_options)
        config = file.json_object() if (file := place.get(CONFIG)) else {}
        if stamp := config.get(PRETRAINED_KEY):
            overruled = {key: value for key, value in given.items() if value not in (None, False)}
            source = stamped_source(stamp, place, f"{PRETRAINED_FOLDER}/")
            saved = cls._tokenizer_class(*source._replace(**overruled))
            return super().from_pretrained(model, saved, **hub_options, **kwargs)  # type: ignore[no-any-return]
        is_sapnous = config.get("tokenizer_class") == "SapnousTokenizer"
        given["kind"] = kind or cls._default_kind or ("sapnous" if is_sapnous else None)
        if not any(given.values()):
            theirs = opened_by_transformers(model, place, config, hub_options | kwargs)
            if isinstance(theirs, TokenizersBackend):
                return cls(_Opened(theirs))  # type: ignore[arg-type]
            if theirs is not None:
                return accelerate_with(cls._backend_type, theirs)  # type: ignore[no-any-return]
        tokenizer = cls._tokenizer_class(*find_source(model, **given, **hub_options))
        for passed_by_auto in "_from_auto", "_from_pipeline", "_commit_hash", "trust_remote_code":
            kwargs.pop(passed_by_auto, None)
        settings = settings_in(place, tokenizer) | {"name_or_path": os.fspath(model)}
        return cls(tokenizer, **settings | kwargs)

    @classmethod
    def convert_to_native_format(cls, **kwargs: Any) -> dict[str, Any]:
        """Another model's files in a saved folder are none of its business."""
        return {key: kwargs[key] for key in kwargs if key not in ("tokenizer_file", "vocab_file")}

    @property
    def _wraps(self) -> bool:
        return self._adopted is None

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

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self._adopted is None:
            return super().__reduce_ex__(protocol)
        return blank_adopter, self._adopted, vars(self)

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

    batch_decode = batch_decode

    def _encode_plus(self, text: Any, *arguments: Any, **kwargs: Any) -> Any:
        """Like a slow tokenizer, it also takes ids in the place of a text, and frames them."""
        first = text
        while isinstance(first, list | tuple) and first:
            first = first[0]
        if isinstance(first, int) and first is not text:
            return PreTrainedTokenizer._encode_plus(self, text, *arguments, **kwargs)
        return super()._encode_plus(text, *arguments, **kwargs)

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

    def train_new_from_iterator(self, *arguments: Any, **kwargs: Any) -> Any:
        if self._adopted is None:
            raise ValueError("transformers can train only the components of a tokenizer.json")
        ours, kind = self._adopted
        theirs = object.__new__(kind)
        vars(theirs).update(vars(self))
        return ours(_Opened(theirs.train_new_from_iterator(*arguments, **kwargs)))

    def build_inputs_with_special_tokens(
        self, token_ids_0: list[int], token_ids_1: list[int] | None = None
    ) -> list[int]:
        sides = token_ids_0, token_ids_1 or []
        rows = ([p.id] if isinstance(p, Added) else sides[p.side] for p in self._parts(token_ids_1))
        return [id_ for row in rows for id_ in row]

    def get_special_tokens_mask(
        self,
        token_ids_0: list[int],
        token_ids_1: list[int] | None = None,
        already_has_special_tokens: bool = False,
    ) -> list[int]:
        if already_has_special_tokens:
            return list(super().get_special_tokens_mask(token_ids_0, token_ids_1, True))
        sides = [0] * len(token_ids_0), [0] * len(token_ids_1 or ())
        rows = ([1] if isinstance(p, Added) else sides[p.side] for p in self._parts(token_ids_1))
        return [flag for row in rows for flag in row]

    def create_token_type_ids_from_sequences(
        self, token_ids_0: list[int], token_ids_1: list[int] | None = None
    ) -> list[int]:
        lengths = len(token_ids_0), len(token_ids_1 or ())
        runs = (
            (p, 1 if isinstance(p, Added) else lengths[p.side]) for p in self._parts(token_ids_1)
        )
        return [part.type_id for part, length in runs for _ in range(length)]

    def _parts(self, pair: object) -> Any:
        return read_template(self._tokenizer.post_processor, pair is not None, True).parts


class _Opened:
    """A tokenizer of transformers on its way to `__init__`, which a user's subclass may extend."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer


@cache
def _adopting(ours: type, theirs: type) -> Any:
    bases = (ours,) if theirs is TokenizersBackend else (ours, theirs)
    members: dict[str, Any] = {"_adopted": (ours, theirs), "__module__": ours.__module__}
    for name in THEIRS_FIRST:
        method = getattr(theirs, name, None)
        is_their_own = method is not getattr(TokenizersBackend, name, None)
        if is_their_own and getattr(ours, name) is getattr(Wrapper, name):
            members[name] = method
    return type(ours.__name__, bases, members)


def blank_adopter(ours: type, theirs: type) -> Any:
    """Stored pickles name this function."""
    return object.__new__(_adopting(ours, theirs))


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
