"""Byte-level BPE: the kinds `byte-bpe` and `sapnous`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from ...reference.algorithms.byte_alphabet import ALPHABET, unspell
from ...reference.algorithms.merge import Pair
from ...reference.algorithms.split import WordPattern
from ...reference.engines.byte_bpe import ByteBpeEngine, ByteBpeModel
from ...reference.kinds.model import Files, Model
from ..candidates import peers
from ..candidates.host import Calls
from .base import Family, Peer

# What to put around a piece that starts or ends within a character.
STARTS = (b"", b"\xc3", b"\xe4", b"\xe4\xb8", b"\xf0", b"\xf0\x9f", b"\xf0\x9f\x98")
ENDS = (b"", b"\xa0", b"\x80", b"\xa0\xa0", b"\x80\x80", b"\xa0\xa0\xa0")


def text_with(data: bytes, encoding: str) -> str:
    for start, end in product(STARTS, ENDS):
        with suppress(UnicodeDecodeError):
            return (start + data + end).decode(encoding)
    return data.decode(errors="replace")


class _OneWord(WordPattern):
    def split(self, text: str) -> list[str]:
        return [text]


class ByteBpe(Family):
    has_unicode_classes = True

    def __init__(self, model: Model, files: Files) -> None:
        assert isinstance(model.core, ByteBpeModel)
        self._core = model.core
        self._word_engine = ByteBpeEngine(replace(model.core, pattern=_OneWord("", "")))
        self._special = model.special_tokens
        self._files = files
        self.unknown_id = model.core.unknown_id

    def split(self, normalized: str) -> list[str]:
        return self._core.pattern.split(normalized)

    def merge(self, words: Sequence[str]) -> list[int]:
        return [id_ for word in words for id_ in self._word_engine.encode(word)]

    def piece(self, id_: int) -> str | None:
        return self._core.piece_of.get(id_)

    def surface(self, id_: int) -> bytes:
        return self._core.bytes_of(self._core.piece_of[id_])

    def piece_texts(self) -> list[str]:
        merged = dict.fromkeys(map("".join, self._merges()))
        in_order = [*(piece for piece in self._core.vocab if piece not in merged), *merged]
        return [self._text_with(unspell(p)) for p in in_order if p not in self._special]

    def hard_texts(self) -> Iterator[str]:
        """Yield the runs in which a merge overlaps itself, so that the left one must win."""
        for left, right in self._merges():
            if left == right:
                unit = self._text_with(unspell(left))
                yield from (unit * 3, unit * 5, f" {unit * 3}", f"{unit * 4}x")

    def _merges(self) -> list[Pair]:
        return sorted(self._core.ranks, key=self._core.ranks.__getitem__)

    def _text_with(self, data: bytes) -> str:
        return text_with(data, self._core.encoding)

    def peers(self) -> Mapping[str, Peer]:
        return {
            "tiktoken": self._tiktoken,
            "tokenizers": lambda special: peers.tokenizers(self._tokenizer_json(), special),
            "transformers": self._transformers,
        }

    def _tiktoken(self, parse_special: bool) -> Calls:
        # tiktoken has one number for rank and id, and not every vocabulary is in the merges' order.
        pieces = [*dict.fromkeys([*ALPHABET, *map("".join, self._merges())])]
        known = {unspell(p): self._core.vocab[p] for p in pieces if p in self._core.vocab}
        pattern = self._core.pattern.compiled.pattern
        return peers.tiktoken(pattern, known, self._special, parse_special)

    def _transformers(self, parse_special: bool) -> Calls:
        files = {name: file.data for name, file in self._files.items()}
        return peers.transformers("GPT2Tokenizer", files, parse_special)

    def _tokenizer_json(self) -> dict[str, Any]:
        pattern = {"Regex": self._core.pattern.compiled.pattern}
        split = {"type": "Split", "pattern": pattern, "behavior": "Isolated", "invert": False}
        spell = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
        return {
            "added_tokens": peers.added_tokens(self._special, special=True),
            "pre_tokenizer": {
                "type": "Sequence",
                "pretokenizers": [split, spell | {"use_regex": False}],
            },
            "model": {"type": "BPE", "vocab": dict(self._core.vocab), "merges": self._merges()},
            "decoder": spell,
        }
