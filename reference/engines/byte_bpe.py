"""Byte-level BPE from end to end: split into words, spell as bytes, merge, look up ids."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..algorithms.byte_alphabet import spell, unspell
from ..algorithms.merge import Pair, merge
from ..algorithms.split import GPT2, WordPattern
from ..fork_safety import lazy
from .base import Engine, Ids, MissingPieceError, check_text, ids_among


@dataclass(frozen=True)
class ByteBpeModel:
    vocab: Mapping[str, int]
    ranks: Mapping[Pair, int]
    pattern: WordPattern = GPT2
    encoding: Literal["utf-8", "latin-1"] = "utf-8"
    whole_words: frozenset[str] = frozenset()
    """Words that are one piece as they stand, whatever the merges would make of them."""
    own_text: frozenset[str] = frozenset()
    """Added tokens that stand for their own text, though they look like bytes: `café`."""
    unknown_id: int | None = None
    """The id of a piece that the vocabulary lacks. Without one, such a piece is an error."""

    @lazy
    def piece_of(self) -> Mapping[int, str]:
        return {id_: piece for piece, id_ in self.vocab.items()}

    def check(self, text: str) -> None:
        """Refuse a text that has no bytes in this model's encoding."""
        check_text(text)
        if self.encoding == "latin-1" and (wide := next((c for c in text if c > "\xff"), None)):
            raise KeyError(
                f"{wide!r} (U+{ord(wide):04X}) is beyond Latin-1, which is all that Sapnous "
                "encodes; corrected=True reads text as UTF-8"
            )
        text.encode(self.encoding)

    def id_of(self, piece: str) -> int:
        id_ = self.vocab.get(piece, self.unknown_id)
        if id_ is None:
            raise MissingPieceError(piece)
        return id_

    def bytes_of(self, piece: str) -> bytes:
        return piece.encode() if piece in self.own_text else unspell(piece)

    def known_ids(self, ids: Ids) -> list[int]:
        return ids_among(self.piece_of, ids)


class ByteBpeEngine(Engine):
    def __init__(self, model: ByteBpeModel) -> None:
        self.model = model

    def pieces(self, text: str) -> list[str]:
        model = self.model
        model.check(text)
        pieces = []
        for word in model.pattern.split(text):
            spelled = spell(word.encode(model.encoding))
            pieces += [spelled] if spelled in model.whole_words else merge(spelled, model.ranks)
        return pieces

    def encode(self, text: str) -> list[int]:
        return [self.model.id_of(piece) for piece in self.pieces(text)]

    def decode(self, ids: Ids, errors: str = "replace") -> str:
        # A character's bytes may lie in several pieces, so they are joined before decoding.
        pieces = [self.model.piece_of[id_] for id_ in self.model.known_ids(ids)]
        return b"".join(map(self.model.bytes_of, pieces)).decode(errors=errors)
