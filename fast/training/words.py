"""Counting words in C: csrc/training/words.c and count_words.c. No call holds the GIL."""

import warnings
from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from ...reference.bulk import PackedTexts
from ...reference.training.stages import Stages
from ..bulk import CScanner, c_texts, owned
from ..core import CStage, ffi, lib, native, new_engine, utf8_strings
from ..stages.fusing import Fused
from ..stages.normalizers import compile_normalizers
from ..stages.pre_tokenizers import compile_traced_pre_tokenizers

COUNT_WORDS = CStage("count_words", {})


class CWords:
    """How often each word occurs. It stands in for a Counter."""

    def __init__(self, *, as_bytes: bool) -> None:
        self.as_bytes = as_bytes
        """Whether ByteLevel was left out, so that a word's characters are its bytes."""
        made = ffi.new("tm_words **")
        check_status(lib.tm_words_new(made))
        self.pointer = ffi.gc(made[0], lib.tm_words_free)

    def __len__(self) -> int:
        return int(lib.tm_words_size(self.pointer))

    def update(self, other: Self) -> None:
        check_status(lib.tm_words_add(self.pointer, other.pointer))


class WordCounter:
    """Runs the normalizers and pre-tokenizers. Many threads may use it at once."""

    def __init__(self, stages: Stages) -> None:
        self._as_bytes = stages.on_bytes
        splits = stages.pre_tokenizers[: -1 if stages.on_bytes else None]
        unfused = Fused((), splits, stages.as_pipeline().model)
        # Like the stage that places tokens, this one must get the true words, and every one.
        to_words = compile_traced_pre_tokenizers(unfused, None, COUNT_WORDS)
        chain = (
            compile_normalizers(stages.normalizers) + to_words[: to_words.index(COUNT_WORDS) + 1]
        )
        if causes := [stage.tables["cause"] for stage in chain if stage.name == "callback"]:
            warnings.warn(
                f"the stage {causes[0]} has no twin in C, so words are counted far more slowly",
                RuntimeWarning,
                stacklevel=2,
            )
        self._engine = new_engine(chain, piece_count=0)

    def count(self, texts: PackedTexts, repeated_words: int) -> CWords:
        words = CWords(as_bytes=self._as_bytes)
        engine = self._engine.pointer
        check_status(lib.tm_count_words(engine, c_texts(texts), repeated_words, words.pointer))
        return words


def packed(texts: Iterable[str]) -> PackedTexts:
    table = utf8_strings(texts := list(texts))
    offsets = np.frombuffer(table, np.uint32, len(texts) + 1, offset=4)
    result = PackedTexts(memoryview(table)[4 + offsets.nbytes :], offsets)
    if not CScanner().are_utf8(result):
        for text in texts:
            text.encode()  # which raises the reference's error for half a character
    return result


def alphabet_of(words: Any, prefix: str = "") -> list[str]:
    lists = ffi.new("tm_ids *"), ffi.new("tm_ids *")
    status = lib.tm_words_alphabet(words.pointer, *lists)
    opening, continuing = (np.frombuffer(owned(codes), np.uint32).tolist() for codes in lists)
    check_status(status)
    return sorted({*map(chr, opening), *(prefix + chr(code) for code in continuing)})


def check_status(status: int) -> None:
    if status == lib.TM_TOO_LONG:
        raise ValueError("the distinct words take over 4 GiB; train on a sample of the texts")
    native.check_status(status)
