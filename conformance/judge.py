"""The reference as the judge: what each text must give, and how it got there."""

import logging
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from .. import reference
from ..reference.formats.model_file import PathLike, file_hashes, model_hash
from ..reference.pipeline import Segment
from ..reference.tokenizer import pipeline_of, source_of
from .anatomy import Anatomy


class Trace(NamedTuple):
    """What a text is after each stage."""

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
        **loading: Any,
    ) -> None:
        self.model = os.fspath(model)
        self.corrected, self.parse_special = corrected, parse_special
        self.tokenizer = reference.load(model, kind=kind, corrected=corrected, **loading)
        self.kind = self.tokenizer.kind
        self.source, self.pipeline = source_of(self.tokenizer), pipeline_of(self.tokenizer)
        self.files = self.source.files
        self.anatomy = Anatomy(self.pipeline, parse_special)
        self._warm_up()

    def _warm_up(self) -> None:
        """Load what is loaded on first use, before any clock runs, and without jieba's log."""
        logger = logging.getLogger("jieba")
        was_disabled, logger.disabled = logger.disabled, True
        try:
            self.ids("a中")
        finally:
            logger.disabled = was_disabled

    def ids(self, text: str) -> list[int] | None:
        """Return the ids that the text must have, or None if the reference refuses it."""
        try:
            return self.tokenizer.encode(text, parse_special=self.parse_special)
        except (ValueError, KeyError):
            return None

    def pieces(self, ids: Sequence[int]) -> list[str | None]:
        return [self.anatomy.piece(id_) for id_ in ids]

    def trace(self, text: str) -> Trace | None:
        """An added token counts as one word."""
        if (ids := self.ids(text)) is None:
            return None
        words: list[str] = []
        for segment in self.pipeline.marked_segments(Segment.of(text), self.parse_special):
            words += [segment.text] if segment.token else self.anatomy.split(segment.text)
        pieces = [piece or "" for piece in self.pieces(ids)]
        return Trace("".join(words), words, pieces, ids, self.tokenizer.decode(ids))

    def describe(self) -> dict[str, object]:
        """Say exactly what the judge is, for the head of a report or of a file of vectors."""
        return {
            "kind": self.kind,
            "corrected": self.corrected,
            "parse_special": self.parse_special,
            "model_sha256": model_hash(self.files),
            "files": file_hashes(self.files),
            **self.source.beyond_files(),
        }
