"""The reference as the judge: what each text must give, and how it got there."""

import logging
import os
import warnings
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from .. import reference
from ..reference.engine import Engine
from ..reference.fork_safety import lazy
from ..reference.formats.model_file import PathLike, file_hashes, model_hash
from ..reference.pipeline import Segment, Span
from ..reference.rows import encode_rows
from ..reference.tokenizer import pipeline_of, source_of
from .anatomy import Anatomy

SPAN_UNITS = ("characters", "utf-8", "utf-16", "tokenizers")
"""What spans count. The last stands for the offsets of `tokenizers` 0.2x, in characters."""


class Trace(NamedTuple):
    """What a text is after each stage."""

    normalized: str
    words: list[str]
    pieces: list[str]
    ids: list[int]
    decoded: str
    spans: list[Span]


class Judge:
    def __init__(
        self,
        model: PathLike,
        *,
        kind: str | None = None,
        corrected: bool = False,
        parse_special: bool = False,
        add_special: bool = False,
        **loading: Any,
    ) -> None:
        self.model = os.fspath(model)
        self.corrected, self.parse_special, self.add_special = corrected, parse_special, add_special
        self.flags = {"parse_special": parse_special, "add_special": add_special}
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
            return self.tokenizer.encode(text, **self.flags)
        except (ValueError, KeyError):
            return None

    def decoded(self, ids: Sequence[int]) -> str | None:
        """Return the text that the ids must give, or None if the reference refuses them."""
        try:
            return self.tokenizer.decode(ids)
        except (ValueError, KeyError):
            return None

    def spans(self, text: str, unit: str = "characters") -> list[Span]:
        """The text is one that the reference takes."""
        if unit == "tokenizers":
            options: dict[str, Any] = {"spans": True, "as_tokenizers": True, **self.flags}
            offsets = encode_rows(self._engine, [text], **options).spans
            assert offsets is not None
            return [(start, end) for start, end in offsets.tolist()]
        spans = self.tokenizer.spans(text, **self.flags)
        if unit == "characters":
            return spans
        encoding, size = ("utf-8", 1) if unit == "utf-8" else ("utf-16-le", 2)
        widths = (len(c.encode(encoding, "surrogatepass")) // size for c in text)
        places = list(accumulate(widths, initial=0))
        return [(places[start], places[end]) for start, end in spans]

    @lazy
    def _engine(self) -> Engine:
        return Engine(self.pipeline)

    @lazy
    def with_corrected_switched(self) -> reference.Tokenizer:
        with warnings.catch_warnings(action="ignore"):  # they are about a mode that nobody chose
            return reference.Tokenizer(*self.source._replace(corrected=not self.corrected))

    @lazy
    def template(self) -> tuple[list[int], list[int]]:
        """The ids that come before each text, and those that come after it."""
        sides = self.pipeline.template.before, self.pipeline.template.after
        before, after = ([e.id for e in s if self.add_special and e.id is not None] for s in sides)
        return before, after

    @lazy
    def template_ids(self) -> frozenset[int]:
        """Those that the model's template has, whether or not they are added."""
        entries = *self.pipeline.template.before, *self.pipeline.template.after
        return frozenset(entry.id for entry in entries if entry.id is not None)

    def pieces(self, ids: Sequence[int]) -> list[str | None]:
        return [self.anatomy.piece(id_) for id_ in ids]

    def trace(self, text: str) -> Trace | None:
        """An added token counts as one word, and the template as none."""
        if (ids := self.ids(text)) is None or (decoded := self.decoded(ids)) is None:
            return None
        words: list[str] = []
        for segment in self.pipeline.marked_segments(Segment.of(text), self.parse_special):
            words += [segment.text] if segment.token else self.anatomy.split(segment.text)
        pieces = [piece or "" for piece in self.pieces(ids)]
        return Trace("".join(words), words, pieces, ids, decoded, self.spans(text))

    def describe(self) -> dict[str, object]:
        """Say exactly what the judge is, for the head of a report or of a file of vectors."""
        return {
            "kind": self.kind,
            "corrected": self.corrected,
            **self.flags,
            "model_sha256": model_hash(self.files),
            "files": file_hashes(self.files),
            **self.source.beyond_files(),
        }
