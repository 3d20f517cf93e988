"""What a `TokenmirrorTokenizer` can do, whether it wraps a tokenizer or has adopted one.

It was first released as a slow tokenizer, so it also has the methods that only those have.
"""

import json
from pathlib import Path
from typing import Any, ClassVar

from transformers import PreTrainedTokenizer, PreTrainedTokenizerBase, TokenizersBackend

from ...fork_safety import lazy
from ...formats.file_names import TOKENIZER_JSON
from ...formats.model_file import ModelFile, write_bytes
from ...formats.sapnous_files import CONFIG
from ...storage.saved import PRETRAINED_FOLDER
from ...tokenizer import Tokenizer, source_of
from .accelerate import batch_decode
from .accelerated import Accelerated
from .layout import Added, read_template


class _AlsoSlow(PreTrainedTokenizer):  # type: ignore[misc]
    """For programs that ask for that class, or call its `prepare_for_model`."""

    __init__ = PreTrainedTokenizerBase.__init__


class Common(TokenizersBackend, _AlsoSlow):  # type: ignore[misc]
    _tokenizer_class: ClassVar[type[Tokenizer]] = Tokenizer
    _backend_type: ClassVar[type[Accelerated]]
    _adopted: ClassVar[tuple[Any, Any] | None] = None
    """In a class that was made for adopting: our class and transformers'."""

    @lazy
    def tokenizer(self) -> Tokenizer:
        """What `load` gives. For an adopted tokenizer, that is from the backend's description."""
        fields = json.loads(self._tokenizer.to_str()) | {"truncation": None, "padding": None}
        files = {TOKENIZER_JSON: fields, CONFIG: {"eos_token": self.eos_token}}
        written = {name: ModelFile(name, json.dumps(files[name]).encode()) for name in files}
        return self._tokenizer_class("hf", written, corrected=True)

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

    batch_decode = batch_decode

    # ---- Ids in the place of a text

    def _encode_plus(self, text: Any, *arguments: Any, **kwargs: Any) -> Any:
        """Like a slow tokenizer, it takes ids in the place of a text, and adds the template."""
        first = text
        while isinstance(first, list | tuple) and first:
            first = first[0]
        if isinstance(first, int) and first is not text:
            return PreTrainedTokenizer._encode_plus(self, text, *arguments, **kwargs)
        return super()._encode_plus(text, *arguments, **kwargs)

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
