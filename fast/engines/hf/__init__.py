"""A tokenizer.json in C: csrc/hf.c."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self

from ....reference.batch import Batch
from ....reference.engines.hf import HfModel
from ....reference.fork_safety import lazy
from ...core import Handle, engine_handle, ffi, lib, native, new_handle, strings
from ..base import CEngine, counts_up
from .stages import Fields, NeedsRegexError, stage_fields, text_fields
from .words import word_fields

END_OF_WORD = bytes([lib.TM_END_OF_WORD]).decode(errors="surrogateescape")


def hf_engine(model: HfModel) -> CEngine:
    try:
        return CHfEngine(model)
    except NeedsRegexError:
        return CWordsEngine(model)


class CHfEngine(CEngine):
    _text_encoding = lib.TM_UTF8

    def __init__(self, model: HfModel) -> None:
        self.model = model
        vocab = model.words.vocab
        pieces, ids = tuple(vocab), tuple(vocab.values())
        self._numbers = vocab
        if not counts_up(ids):
            pieces, ids = tuple(sorted(vocab, key=vocab.__getitem__)), tuple(sorted(ids))
            self._numbers = dict(zip(pieces, range(len(pieces)), strict=True))
        new = [piece for piece in model.added if piece not in vocab]
        self._new_numbers = {piece: number for number, piece in enumerate(new, start=len(pieces))}
        pieces, ids = (*pieces, *new), (*ids, *map(model.id_of, new))

        fields = self._stage_fields() | {"words": word_fields(model, pieces, self._numbers)}
        handle = new_handle(lib.tm_hf_new, "tm_hf_model", fields, borrows=True)
        super().__init__(handle, self._text_encoding, pieces, ids)

    def _stage_fields(self) -> Fields:
        return stage_fields(self.model, self._number_of)

    def parsing_special(self) -> Self:
        variant = copy(self)
        variant.model = replace(self.model, parse_special=True)
        variant._handle = self._special_handle()
        return variant

    def _special_handle(self) -> Handle:
        plain, made = self._handle, ffi.new("tm_engine **")
        if lib.tm_hf_parsing_special(plain.pointer, made) != lib.TM_OK:
            raise MemoryError
        return engine_handle(made[0], borrowed=plain)

    def _number_of(self, piece: str) -> int:
        return self._numbers[piece] if piece in self._numbers else self._new_numbers[piece]

    def _decode(self, numbers: Any, limit: int, errors: str) -> str:
        return native.decode(self._decoding_handle, numbers, limit, errors)

    @lazy
    def _decoding_handle(self) -> Handle:
        """Made on first use, since it respells every piece twice."""
        if (decoder := self.model.decoder) is None:
            return self._handle
        printed = list(map(self.model.printed.get, self._ids, self._pieces))
        surfaces = [decoder.surface(p, is_first) for is_first in (False, True) for p in printed]
        encoded = [s.encode() if isinstance(s, str) else bytes([s]) for s in surfaces]
        fields = {
            "surfaces": strings(b"".join(encoded), map(len, encoded)),
            "is_byte": ffi.new("uint8_t[]", [isinstance(surface, int) for surface in surfaces]),
            "strip": text_fields(decoder.strip),
            "strip_count": min(decoder.strip_count, 2**32 - 1),
        }
        return new_handle(lib.tm_joiner_new, "tm_joiner_model", fields, borrows=True)


class CWordsEngine(CHfEngine):
    """For a model with a regular expression of its own. The reference finds the words."""

    _text_encoding = lib.TM_UTF8_OR_BYTES

    def _stage_fields(self) -> Fields:
        return {"split": {"kind": lib.TM_SPLIT_ALREADY}}

    def _special_handle(self) -> Handle:
        return self._handle

    def encode(self, text: str) -> list[int]:
        return super().encode(self._split(text))

    def pieces(self, text: str) -> list[str]:
        return super().pieces(self._split(text))

    def count(self, text: str) -> int:
        return super().count(self._split(text))

    def encode_batch(self, texts: Sequence[str], threads: int | None) -> Batch:
        return super().encode_batch(list(map(self._split, texts)), threads)

    def _split(self, text: str) -> Any:
        parts = []
        for stretch in self.model.stretches(text):
            if stretch.token is None:
                words = END_OF_WORD.join([*self.model.split(stretch.text), ""])
                parts.append(words.encode(errors="surrogateescape"))
            else:
                number = self._number_of(stretch.token)
                parts.append(bytes([lib.TM_TOKEN]) + number.to_bytes(3, "little"))
        return b"".join(parts)
