"""CPM-2 in C: csrc/cpm.c."""

from collections.abc import Sequence

from ...reference.algorithms.wordpiece import PREFIX
from ...reference.batch import Batch
from ...reference.engines import Engine, Ids
from ...reference.engines.base import check_text
from ...reference.engines.cpm import STAND_INS, CpmEngine, CpmModel
from ..core import ffi, lib, new_handle
from ..jieba_state import current_segmenter
from ..segmenter import CSegmenter, stock_segmenter, utf8_strings
from .base import CEngine
from .wordpiece import wordpiece_fields


class CCpmEngine(Engine):
    """Gives each call to an engine that fits jieba's state at that moment."""

    def __init__(self, model: CpmModel) -> None:
        self.model = model
        self._latest = _FixedEngine(model, None if model.words == "whole" else stock_segmenter())

    def _engine_for(self, characters: int) -> Engine:
        engine = self._latest
        if self.model.words != "jieba":
            return engine
        segmenter = current_segmenter(characters)
        if segmenter is None:
            return CpmEngine(self.model)
        if segmenter is not engine.segmenter:
            engine = self._latest = _FixedEngine(self.model, segmenter)
        return engine

    def words(self, text: str) -> list[str]:
        check_text(text)
        engine = self._engine_for(len(text))
        if isinstance(engine, _FixedEngine) and engine.segmenter:
            return [word.translate(STAND_INS) for word in engine.segmenter.cut(text)]
        return CpmEngine(self.model).words(text)

    def pieces(self, text: str) -> list[str]:
        check_text(text)
        return self._engine_for(len(text)).pieces(text)

    def encode(self, text: str) -> list[int]:
        check_text(text)
        return self._engine_for(len(text)).encode(text)

    def count(self, text: str) -> int:
        check_text(text)
        return self._engine_for(len(text)).count(text)

    def encode_batch(self, texts: Sequence[str], threads: int | None) -> Batch:
        characters = sum(len(text) for text in texts if isinstance(text, str))
        return self._engine_for(characters).encode_batch(texts, threads)

    def decode(self, ids: Ids, errors: str = "replace") -> str:
        model = self.model
        # C has no way to name a space that is not a piece.
        lacks_space = model.space_id is not None and model.space_id not in model.piece_of
        return (CpmEngine(model) if lacks_space else self._latest).decode(ids)


class _FixedEngine(CEngine):
    """The C engine for one state of jieba."""

    def __init__(self, model: CpmModel, segmenter: CSegmenter | None) -> None:
        self.model = model
        self.segmenter = segmenter  # which C borrows
        with_id = sorted(model.vocab, key=model.vocab.__getitem__)
        ids = tuple(map(model.vocab.__getitem__, with_id))
        pieces = (*with_id, *([] if model.unknown in model.vocab else [model.unknown]))
        unknown = pieces.index(model.unknown)

        spaced = model.spaced if model.space_id is not None else frozenset()
        spacing = [
            0
            if piece not in spaced
            else lib.TM_SPACED_AFTER | (0 if piece in model.joined else lib.TM_SPACED_BEFORE)
            for piece in pieces
        ]
        without_id = [""] * (len(pieces) - len(ids))
        fields = {
            "jieba": segmenter.handle.pointer if segmenter else ffi.NULL,
            "wordpiece": wordpiece_fields(
                model.wordpiece, PREFIX, with_id, unknown, model.longest_word
            ),
            "pieces": utf8_strings([*map(model.text_of, with_id), *without_id]),
            "spacing": ffi.from_buffer("uint8_t[]", bytes(spacing)),
            "space": ids.index(model.space_id) if model.space_id in model.piece_of else len(pieces),
        }
        handle = new_handle(lib.tm_cpm_new, "tm_cpm_model", fields)
        super().__init__(handle, lib.TM_UTF8_WITH_SURROGATES, pieces, ids)

    def _check(self, text: str) -> None:
        check_text(text)
