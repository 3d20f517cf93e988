"""CPM-2 from end to end: cut into words as jieba does, cover each by WordPiece, filter spaces."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..algorithms.space_filter import drop_spaces, restore_spaces
from ..algorithms.wordpiece import PREFIX, Match, WordPiece
from ..fork_safety import lazy
from ..formats.jieba_files import stock_segmenter
from .base import Engine, Ids, check_text, ids_among

# A line of the vocabulary cannot hold a space or a newline, so these stand in.
SPACE, NEWLINE = "▂", "▃"
STAND_INS = str.maketrans(" \n", SPACE + NEWLINE)

find_chinese = re.compile("[\u4e00-\u9fff]").search


def continued(stretch: str) -> str:
    """Spell a stretch inside a word. Chinese pieces are the same wherever they stand.

    >>> continued("ing"), continued("们"), continued("T恤")
    ('##ing', '们', 'T恤')
    """
    return stretch if find_chinese(stretch) else PREFIX + stretch


@dataclass(frozen=True)
class CpmModel:
    vocab: Mapping[str, int]
    words: Literal["jieba", "stock", "whole"]
    """Cut by jieba in its present state, or as by jieba when newly installed, or not at all."""
    space_id: int | None = None
    """The id that the space filter drops and restores. Without one, there is no filter."""
    joins_pieces: bool = False
    """Whether decoding takes `##` for what it means, and not for text."""
    unknown: str = "<unk>"
    longest_word: float = 200

    @lazy
    def wordpiece(self) -> WordPiece:
        return WordPiece(self.vocab, continued)

    @lazy
    def piece_of(self) -> Mapping[int, str]:
        return {id_: piece for piece, id_ in self.vocab.items()}

    def word_matches(self, word: str) -> list[Match]:
        too_long = len(word) > self.longest_word
        return [Match(0, len(word), None)] if too_long else list(self.wordpiece.matches(word))

    def id_of(self, piece: str) -> int:
        if piece not in self.vocab:
            raise KeyError(f"the vocabulary has no {piece!r}")
        return self.vocab[piece]

    def known_ids(self, ids: Ids) -> list[int]:
        return ids_among(self.piece_of, ids)

    @lazy
    def spaced(self) -> frozenset[str]:
        """The pieces between which a space goes without saying."""
        others = (piece for piece, id_ in self.vocab.items() if id_ != self.space_id)
        return frozenset(piece for piece in others if not find_chinese(piece))

    @lazy
    def joined(self) -> frozenset[str]:
        """The pieces that decoding joins to the one before, without their `##`."""
        pieces = self.spaced if self.joins_pieces else ()
        return frozenset(piece for piece in pieces if piece.startswith(PREFIX) and piece != PREFIX)

    def text_of(self, piece: str) -> str:
        text = piece.removeprefix(PREFIX) if piece in self.joined else piece
        return text.replace(SPACE, " ").replace(NEWLINE, "\n")

    def filter_spaces(self, pieces: list[str]) -> list[str]:
        if self.space_id is None or self.space_id not in self.piece_of:
            return pieces
        return drop_spaces(pieces, self.piece_of[self.space_id], self.spaced.__contains__)


def cut_words(text: str, *, stock: bool) -> list[str]:
    # Even a jieba.Tokenizer of our own would share the words that any other has deleted.
    # A jieba that nobody has imported is as new, and starting it would write to standard error.
    if stock or "jieba" not in sys.modules:
        return stock_segmenter().cut(text)
    import jieba

    return list(jieba.cut(text, cut_all=False))


class CpmEngine(Engine):
    def __init__(self, model: CpmModel) -> None:
        self.model = model

    def words(self, text: str) -> list[str]:
        """Return the words, spelled for the vocabulary. Each is as long as its part of the text."""
        check_text(text)
        if self.model.words == "whole":
            return [text]
        words = cut_words(text, stock=self.model.words == "stock")
        return [word.translate(STAND_INS) for word in words]

    def word_pieces(self, word: str) -> list[str]:
        return [match.piece or self.model.unknown for match in self.model.word_matches(word)]

    def pieces(self, text: str) -> list[str]:
        pieces = [piece for word in self.words(text) for piece in self.word_pieces(word)]
        return self.model.filter_spaces(pieces)

    def encode(self, text: str) -> list[int]:
        return [self.model.id_of(piece) for piece in self.pieces(text)]

    def decode(self, ids: Ids, errors: str = "replace") -> str:
        model = self.model

        def spaced_after(id_: int) -> bool:
            return model.piece_of[id_] in model.spaced

        def spaced_before(id_: int) -> bool:
            return spaced_after(id_) and model.piece_of[id_] not in model.joined

        listed = model.known_ids(ids)
        if model.space_id is not None:
            listed = restore_spaces(listed, model.space_id, spaced_after, spaced_before)
        # A very small vocabulary may have no piece for the space's id.
        return "".join(model.text_of(model.piece_of[id_]) for id_ in model.known_ids(listed))
