"""A tokenizer with its options: what is asked for, and the manifest that records it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..reference.fork_safety import lazy
from ..reference.formats.model_file import model_hash
from ..reference.pipeline import Entry
from ..reference.tokenizer import Tokenizer, pipeline_of, source_of
from .options import Options
from .writers import WRITERS

FORMAT = 1
"""The version of the manifest and of the two files that it describes."""


def ends_with_eos(tokenizer: Tokenizer, eos: object) -> bool:
    """Read the option `eos`. An id or a token would pass for True, and another id be written."""
    if eos is None or eos in (False, True):
        return bool(eos)
    id_ = tokenizer.token_to_id(eos) if isinstance(eos, str) else eos
    if id_ is None or id_ != tokenizer.eos_id:
        raise ValueError(
            f"eos must be True or False, not {eos!r}; True ends each document with the model's "
            f"eos_id, which is {tokenizer.eos_id}"
        )
    return True


@dataclass(frozen=True)
class Job:
    tokenizer: Tokenizer
    options: Options
    on_error: str
    threads: int | None
    format: str = "npy"

    def __post_init__(self) -> None:
        if not isinstance(self.tokenizer, Tokenizer):
            given = type(self.tokenizer).__name__
            raise TypeError(f"the tokenizer must be one that `load` returned, not a {given}")
        if self.on_error not in ("stop", "skip"):
            raise ValueError(f'on_error must be "stop" or "skip", not {self.on_error!r}')
        if self.format not in WRITERS:
            raise ValueError(f'format must be "npy" or "megatron", not {self.format!r}')
        if self.tokenizer.vocab_size > np.iinfo(self.dtype).max + 1:
            raise ValueError(f"this model's ids do not fit {self.dtype}, the format's widest type")
        if self.options.eos and self.tokenizer.eos_id is None:
            raise ValueError("this model has no EOS token to end documents with")
        self.tokenizer.encode_batch([], threads=self.threads)  # which checks `threads`

    @property
    def dtype(self) -> str:
        return "uint16" if self.tokenizer.vocab_size <= 1 << 16 else WRITERS[self.format].WIDE

    @lazy
    def before(self) -> list[int]:
        """The ids that start each document."""
        return self._added(pipeline_of(self.tokenizer).template.before)

    @lazy
    def after(self) -> list[int]:
        """The ids that end each document. One EOS is enough."""
        ids, eos_id = self._added(pipeline_of(self.tokenizer).template.after), self.tokenizer.eos_id
        if self.options.eos and eos_id is not None and ids[-1:] != [eos_id]:
            ids.append(eos_id)
        return ids

    def _added(self, entries: Iterable[Entry]) -> list[int]:
        return [id_ for _, id_ in entries if id_ is not None] if self.options.add_special else []

    @lazy
    def settings(self) -> dict[str, Any]:
        """All that decides the output, beside the input."""
        tokenizer = self.tokenizer
        model = {
            "sha256": model_hash(source_of(tokenizer).files),
            "kind": tokenizer.kind,
            "corrected": source_of(tokenizer).corrected,
            **source_of(tokenizer).beyond_files(),
            "vocab_size": tokenizer.vocab_size,
            "eos_id": tokenizer.eos_id,
        }
        return {"format": FORMAT, "model": model, "options": asdict(self.options)}

    def manifest(self, documents: int, ids: int, skipped: int) -> dict[str, Any]:
        counts = {"documents": documents, "ids": ids, "skipped": skipped}
        return self.settings | {"dtype": self.dtype} | counts
