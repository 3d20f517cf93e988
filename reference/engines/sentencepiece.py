"""SentencePiece from end to end: normalize, cut by the model's algorithm, look up ids."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, Protocol

from ..algorithms.detokenize import Detokenizer, Printable, Surface
from ..algorithms.merge_by_score import merge_by_score, rank_by_score
from ..algorithms.normalize import SPACE_MARK, Normalizer
from ..algorithms.trie import Trie
from ..algorithms.unigram import Unigram, float32
from ..fork_safety import lazy
from .base import Engine, Ids, UnknownIdError, check_text, id_list

UNKNOWN_PENALTY = 10
BYTE_PIECES = tuple(f"<0x{byte:02X}>" for byte in range(256))


class PieceType(IntEnum):
    NORMAL = 1
    UNKNOWN = 2
    CONTROL = 3
    """Such as `<s>`. It never comes from text, and prints nothing."""
    USER_DEFINED = 4
    UNUSED = 5
    BYTE = 6


@dataclass(frozen=True)
class SentencePieceModel:
    algorithm: Literal["unigram", "bpe", "word", "char"]
    pieces: tuple[str, ...]
    """By id, like `scores` and `types`."""
    scores: tuple[float, ...]
    types: tuple[int, ...]
    normalizer: Normalizer
    denormalizer: Normalizer | None = None
    byte_fallback: bool = False
    """Whether unknown text becomes the pieces of its bytes, and not the unknown piece."""
    unknown_surface: str = " ⁇ "

    def ids_of_type(self, *types: PieceType) -> dict[str, int]:
        return {self.pieces[id_]: id_ for id_, type_ in enumerate(self.types) if type_ in types}

    @lazy
    def vocab(self) -> Mapping[str, int]:
        """The pieces that text can turn into."""
        return self.ids_of_type(PieceType.NORMAL, PieceType.USER_DEFINED)

    @lazy
    def unknown_id(self) -> int:
        return self.types.index(PieceType.UNKNOWN)

    @lazy
    def byte_ids(self) -> list[int]:
        ids = self.ids_of_type(PieceType.BYTE)
        return [ids[piece] for piece in BYTE_PIECES]

    @lazy
    def unknown_score(self) -> float:
        normal = (s for s, t in zip(self.scores, self.types, strict=True) if t == PieceType.NORMAL)
        largest_float32 = 3.4028234663852886e38
        return float32(min(normal, default=largest_float32) - UNKNOWN_PENALTY)

    def unigram_score(self, id_: int) -> float:
        if self.types[id_] == PieceType.USER_DEFINED:
            return float32(0.1 * (len(self.pieces[id_].encode()) - 1))
        return self.scores[id_]

    def printable(self, id_: int) -> Printable:
        match self.types[id_]:
            case PieceType.CONTROL:
                return Surface("")
            case PieceType.UNKNOWN:
                return Surface(self.unknown_surface)
            case PieceType.BYTE:
                return int(self.pieces[id_][3:5], 16)
        return self.pieces[id_]

    def detokenizer(self) -> Detokenizer:
        adds, collapses = self.normalizer.add_space, self.normalizer.collapse_spaces
        return Detokenizer(drop_one_space=adds, drop_all_spaces=collapses)

    def known_ids(self, ids: Ids) -> list[int]:
        listed = id_list(ids)
        for id_ in listed:
            if not (isinstance(id_, int) and 0 <= id_ < len(self.pieces)):
                raise UnknownIdError(id_)
        return list(map(int, listed))


class BytesEngine(Engine, Protocol):
    def encode_bytes(self, text: bytes) -> list[int]:
        """Like `encode`, for text that need not be valid UTF-8."""


class SentencePieceEngine(BytesEngine):
    def __init__(self, model: SentencePieceModel) -> None:
        self.model = model

    def pieces(self, text: str) -> list[str]:
        return [self.model.pieces[id_] for id_ in self.encode(text)]

    def encode(self, text: str) -> list[int]:
        check_text(text)
        return self.encode_bytes(text.encode())

    def encode_bytes(self, text: bytes) -> list[int]:
        return [id_ for id_, _ in self.identify(self.split(self.model.normalizer.normalize(text)))]

    def split(self, normalized: str) -> list[str]:
        """Cut normalized text into pieces, some of which the vocabulary may lack."""
        match self.model.algorithm:
            case "unigram":
                return self.unigram.split(normalized)
            case "bpe":
                frozen = self.model.normalizer.symbols
                return merge_by_score(self.symbols(normalized), self.ranks, frozen, self._unused)
            case "word":
                return [word for word in re.split(f"(?={SPACE_MARK})", normalized) if word]
            case "char":
                return self.symbols(normalized)

    def symbols(self, normalized: str) -> list[str]:
        """Cut normalized text into user-defined symbols and single characters."""
        symbols, start = [], 0
        while start < len(normalized):
            symbols.append(self._symbol_trie.longest(normalized, start) or normalized[start])
            start += len(symbols[-1])
        return symbols

    def identify(self, pieces: list[str]) -> Iterator[tuple[int, range]]:
        """Yield each id, with the indexes of the pieces that it stands for."""
        model = self.model
        first_unknown = 0
        for index, piece in enumerate(pieces):
            itself = range(index, index + 1)
            if piece in model.vocab:
                yield model.vocab[piece], itself
                first_unknown = index + 1
            elif model.byte_fallback:
                yield from ((model.byte_ids[byte], itself) for byte in piece.encode())
            elif index + 1 == len(pieces) or pieces[index + 1] in model.vocab:
                yield model.unknown_id, range(first_unknown, index + 1)  # one id for the whole run

    def widths(self, normalized: str) -> list[int]:
        """Return how many bytes of the normalized text each id stands for."""
        pieces = self.split(normalized)
        return [
            1
            if self.model.types[id_] == PieceType.BYTE
            else sum(len(pieces[i].encode()) for i in run)
            for id_, run in self.identify(pieces)
        ]

    def decode(self, ids: Ids, errors: str = "replace") -> str:
        """`errors` has no effect: SentencePiece has its own rule for broken UTF-8."""
        model, detokenizer = self.model, self.model.detokenizer()
        parts = [detokenizer.push(model.printable(id_)) for id_ in model.known_ids(ids)]
        text = "".join(parts) + detokenizer.flush()
        return model.denormalizer.normalize(text.encode()) if model.denormalizer else text

    @lazy
    def unigram(self) -> Unigram:
        scores = {piece: self.model.unigram_score(id_) for piece, id_ in self.model.vocab.items()}
        return Unigram(scores, self.model.unknown_score)

    @lazy
    def ranks(self) -> Mapping[str, int]:
        ids = self.model.ids_of_type(PieceType.NORMAL, PieceType.UNUSED)
        return rank_by_score({piece: self.model.scores[id_] for piece, id_ in ids.items()})

    @lazy
    def _unused(self) -> Mapping[str, int]:
        return self.model.ids_of_type(PieceType.UNUSED)

    @lazy
    def _symbol_trie(self) -> Trie[str]:
        return Trie(self.model.normalizer.symbols)
