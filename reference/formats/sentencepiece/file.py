"""Reading and checking a SentencePiece `.model` file."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from ...algorithms.character_map import CharacterMap
from ...algorithms.normalize import Normalizer
from ...algorithms.trie import Trie
from ...fork_safety import lazy
from ...pipeline.models import BYTE_PIECES
from ..model_file import ModelFile
from .proto import Algorithm, PieceType, parse

LONGEST_PIECE = 7999  # in bytes; sentencepiece's limit
LONGEST_UNUSED = 100  # in characters; sentencepiece may give up on taking a longer one apart
MOST_NESTED_SYMBOLS = 64
RESERVED = frozenset({PieceType.UNKNOWN, PieceType.CONTROL, PieceType.BYTE})


@dataclass(frozen=True)
class SentencePieceFile:
    algorithm: Algorithm
    pieces: tuple[str, ...]
    """By id, like `scores` and `types`."""
    scores: tuple[float, ...]
    types: tuple[int, ...]
    normalizer: Normalizer
    denormalizer: Normalizer | None
    byte_fallback: bool
    unknown_surface: str
    unk_piece: str
    bos_piece: str
    eos_piece: str

    def ids_of_type(self, *types: PieceType) -> dict[str, int]:
        ids = sorted(id_ for type_ in types for id_ in self._ids_by_type[type_])
        return {self.pieces[id_]: id_ for id_ in ids}

    @lazy
    def _ids_by_type(self) -> defaultdict[int, list[int]]:
        ids = defaultdict(list)
        for id_, type_ in enumerate(self.types):
            ids[type_].append(id_)
        return ids

    def control_id(self, piece: str) -> int | None:
        return self.ids_of_type(PieceType.CONTROL).get(piece)

    @property
    def unk_id(self) -> int | None:
        """sentencepiece reports none if that piece's name belongs to a piece of another type."""
        unknown = self.ids_of_type(PieceType.UNKNOWN)
        is_taken = self.unk_piece in self.pieces and self.unk_piece not in unknown
        return None if is_taken else next(iter(unknown.values()), None)


def read_sentencepiece(file: ModelFile) -> SentencePieceFile:
    proto = _parse(file)
    trainer = proto.trainer_spec
    entries = [(entry.piece, entry.score, entry.type) for entry in proto.pieces]
    pieces, scores, types = zip(*entries, strict=True)
    if set(map(type, (*pieces, trainer.unk_surface))) != {str}:
        raise file.error("has a piece that is not UTF-8")
    if trainer.byte_fallback and "\0" in pieces:  # some converters write one, beside <0x00>
        types = tuple(PieceType.UNUSED if piece == "\0" else t for piece, _, t in entries)

    user_defined = PieceType.USER_DEFINED
    symbols = _findable([pieces[id_] for id_, type_ in enumerate(types) if type_ == user_defined])
    at_end = trainer.treat_whitespace_as_suffix
    after = proto.denormalizer_spec
    model = SentencePieceFile(
        algorithm=Algorithm(trainer.model_type),
        pieces=pieces,
        scores=scores,
        types=types,
        normalizer=_normalizer(file, proto.normalizer_spec, symbols=symbols, add_at_end=at_end),
        denormalizer=_normalizer(file, after) if after.precompiled_charsmap else None,
        byte_fallback=trainer.byte_fallback,
        unknown_surface=trainer.unk_surface,
        unk_piece=trainer.unk_piece or "<unk>",
        bos_piece=trainer.bos_piece or "<s>",
        eos_piece=trainer.eos_piece or "</s>",
    )
    _check_spellings(file, model)
    _check_types(file, model)
    return model


def _parse(file: ModelFile) -> Any:
    if (proto := parse(file.data)) is None:
        raise file.error("is cut off, or is not a SentencePiece model")
    if not proto.pieces:
        raise file.error("has no pieces; it is empty, or is not a SentencePiece model")
    # A file that is cut between two fields still parses. The trainer writes these two last.
    trained = proto.trainer_spec.HasField("vocab_size")
    if not proto.HasField("trainer_spec") or (trained and not proto.HasField("normalizer_spec")):
        raise file.error("is cut off: the settings that follow its pieces are missing")
    return proto


def _normalizer(file: ModelFile, spec: Any, **more: Any) -> Normalizer:
    try:
        rules = CharacterMap(spec.precompiled_charsmap) if spec.precompiled_charsmap else None
    except ValueError as error:
        raise file.error(f"has a broken character map: {error}") from None
    return Normalizer(
        rules,
        add_space=spec.add_dummy_prefix,
        collapse_spaces=spec.remove_extra_whitespaces,
        mark_spaces=spec.escape_whitespaces,
        **more,
    )


def _findable(symbols: list[str]) -> frozenset[str]:
    """sentencepiece looks only at the shortest 64 user-defined symbols that fit at one place."""
    trie = Trie(symbols)
    return frozenset(s for s in symbols if len(list(trie.matches(s, 0))) <= MOST_NESTED_SYMBOLS)


def _check_spellings(file: ModelFile, model: SentencePieceFile) -> None:
    pieces, types = model.pieces, model.types
    if "" in pieces:
        raise file.error(f"has an empty piece, with id {pieces.index('')}")
    if max(map(len, map(str.encode, pieces))) > LONGEST_PIECE:
        raise file.error(f"has a piece of over {LONGEST_PIECE} bytes")
    if "\0" not in "".join(pieces) and len(set(pieces)) == len(pieces):
        return
    listed = [
        entry for entry in zip(pieces, types, strict=True) if entry != ("\0", PieceType.UNUSED)
    ]
    # Except under BPE, a reserved piece may share its spelling with one that text can match.
    counts = Counter(
        (piece, t in RESERVED and model.algorithm != Algorithm.BPE) for piece, t in listed
    )
    for (piece, _), count in counts.items():
        if "\0" in piece:
            raise file.error(f"has a NUL character in the piece {piece!r}")
        if count > 1:
            raise file.error(f"has the piece {piece!r} twice")


def _check_types(file: ModelFile, model: SentencePieceFile) -> None:
    unknown = model.types.count(PieceType.UNKNOWN)
    if unknown > 1 or not (unknown or model.byte_fallback):
        raise file.error(f"must have one unknown piece, not {unknown}")
    byte_pieces = set(model.ids_of_type(PieceType.BYTE))
    if model.byte_fallback and byte_pieces != set(BYTE_PIECES):
        raise file.error("has byte fallback, so its byte pieces must be <0x00> to <0xFF>")
    if byte_pieces and not model.byte_fallback:
        raise file.error("has byte pieces, but no byte fallback")
    unused = model.ids_of_type(PieceType.UNUSED)
    if model.algorithm == Algorithm.BPE and max(map(len, unused), default=0) > LONGEST_UNUSED:
        raise file.error(f"has an unused piece of over {LONGEST_UNUSED} characters")
    if any(map(math.isnan, model.scores)):
        raise file.error("has a score that is not a number")
    if model.algorithm == Algorithm.UNIGRAM and any(map(math.isinf, model.scores)):
        raise file.error("has an infinite score")
