"""The reference as the judge: what each text must give, and how it got there."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from .. import reference
from ..reference.formats.model_file import PathLike, file_hashes, model_hash
from .families import FAMILIES


class Stages(NamedTuple):
    normalized: str
    words: list[str]
    pieces: list[str]
    ids: list[int]
    decoded: str


class Judge:
    def __init__(
        self,
        model: PathLike,
        *,
        kind: str | None = None,
        corrected: bool = False,
        parse_special: bool = False,
    ) -> None:
        self.model = os.fspath(model)
        self.corrected, self.parse_special = corrected, parse_special
        self.tokenizer = reference.load(model, kind=kind, corrected=corrected)
        self.kind = self.tokenizer.kind
        self.files = self.tokenizer._files
        core = self.tokenizer._engine_for(parse_special).model
        self.family = FAMILIES[self.kind](replace(self.tokenizer._model, core=core), self.files)
        self.ids("a中")  # loads what is loaded on first use, before any clock runs

    def ids(self, text: str) -> list[int] | None:
        """Return the ids that the text must have, or None if the reference refuses it."""
        try:
            return self.tokenizer.encode(text, parse_special=self.parse_special)
        except (ValueError, KeyError):
            return None

    def pieces(self, ids: Sequence[int]) -> list[str | None]:
        return [self.family.piece(id_) for id_ in ids]

    def stages(self, text: str) -> Stages | None:
        """Return each stage's result. A token that was cut out of the text is one word."""
        if (ids := self.ids(text)) is None:
            return None
        words: list[str] = []
        for part in self.tokenizer._segments(text, self.parse_special, False):
            if isinstance(part, str):
                words += self.family.split(self.family.normalize(part))
            else:
                words.append(part.text)
        pieces = [piece or "" for piece in self.pieces(ids)]
        return Stages("".join(words), words, pieces, ids, self.tokenizer.decode(ids))

    def describe(self) -> dict[str, object]:
        """Say exactly what the judge is, for the head of a report or of a file of vectors."""
        return {
            "kind": self.kind,
            "corrected": self.corrected,
            "parse_special": self.parse_special,
            "model_sha256": model_hash(self.files),
            "files": file_hashes(self.files),
        }
