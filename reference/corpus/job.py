"""A tokenizer with its options: what is asked for, and the manifest that records it."""

from dataclasses import asdict, dataclass
from typing import Any

from ..fork_safety import lazy
from ..formats.model_file import model_hash
from ..tokenizer import Tokenizer
from .arrays import Tally
from .options import Options

FORMAT = 1
"""Of the manifest and the two arrays."""


@dataclass(frozen=True)
class Job:
    tokenizer: Tokenizer
    options: Options
    on_error: str
    threads: int | None

    def __post_init__(self) -> None:
        if not isinstance(self.tokenizer, Tokenizer):
            given = type(self.tokenizer).__name__
            raise TypeError(f"the tokenizer must be one that `load` returned, not a {given}")
        if self.on_error not in ("stop", "skip"):
            raise ValueError(f'on_error must be "stop" or "skip", not {self.on_error!r}')
        if self.options.eos and self.tokenizer.eos_id is None:
            raise ValueError("this model has no EOS token to end documents with")
        self.tokenizer.encode_batch([], threads=self.threads)  # which checks `threads`

    @property
    def dtype(self) -> str:
        return "uint16" if self.tokenizer.vocab_size <= 1 << 16 else "uint32"

    @lazy
    def before(self) -> list[int]:
        """The ids that start each document."""
        tokens = self.tokenizer._model.before if self.options.add_special else ()
        return [token.id for token in tokens]

    @lazy
    def after(self) -> list[int]:
        """The ids that end each document. One EOS is enough."""
        tokens = self.tokenizer._model.after if self.options.add_special else ()
        ids, eos_id = [token.id for token in tokens], self.tokenizer.eos_id
        if self.options.eos and eos_id is not None and ids[-1:] != [eos_id]:
            ids.append(eos_id)
        return ids

    @lazy
    def settings(self) -> dict[str, Any]:
        """All that decides the output, beside the input."""
        tokenizer = self.tokenizer
        model = {
            "sha256": model_hash(tokenizer._files),
            "kind": tokenizer.kind,
            "corrected": tokenizer._corrected,
            "vocab_size": tokenizer.vocab_size,
            "eos_id": tokenizer.eos_id,
        }
        return {"format": FORMAT, "model": model, "options": asdict(self.options)}

    def manifest(self, tally: Tally) -> dict[str, Any]:
        counts = {"documents": tally.documents, "ids": tally.ids, "skipped": tally.skipped}
        return self.settings | {"dtype": self.dtype} | counts
