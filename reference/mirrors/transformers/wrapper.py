"""`TokenmirrorTokenizer`: a fast tokenizer of transformers for any model that we read.

It either *wraps* one of our tokenizers (wrapping.py), or *adopts* the tokenizer that transformers
makes of the model (adopting.py). This file chooses between the two.
"""

import os
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from transformers import TokenizersBackend

from ...formats.model_file import PathLike
from ...formats.places import locate
from ...formats.sapnous_files import CONFIG
from ...storage.finding import find_source
from ...storage.saved import PRETRAINED_FOLDER, PRETRAINED_KEY, stamped_source
from ...tokenizer import Tokenizer
from ..sapnous.storage import HUB_OPTIONS
from .accelerate import accelerate_with
from .adopting import Adopting, Opened, adopting_class
from .loading import opened_by_transformers, settings_in
from .wrapping import Wrapping


class Wrapper(Wrapping, Adopting):
    _default_kind: ClassVar[str | None] = None

    def __init__(self, tokenizer: Tokenizer, **kwargs: Any) -> None:
        if isinstance(tokenizer, Opened):
            self._adopt(tokenizer.tokenizer)
        elif isinstance(tokenizer, Tokenizer):
            self._wrap(tokenizer, kwargs)
        else:
            given = type(tokenizer).__name__
            raise TypeError(f"give what `load` returned, not a {given}, or use from_pretrained")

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
                return cls(Opened(theirs))  # type: ignore[arg-type]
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

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self._adopted is None:
            return super().__reduce_ex__(protocol)
        return blank_adopter, self._adopted, vars(self)


def blank_adopter(ours: type, theirs: type) -> Any:
    """Stored pickles name this function."""
    return object.__new__(adopting_class(ours, theirs))
