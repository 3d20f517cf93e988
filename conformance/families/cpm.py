"""CPM-2: jieba's words, covered by WordPiece."""

import logging
import random
from collections.abc import Iterator, Sequence
from itertools import product

from ...reference.algorithms.jieba_cut import HAN
from ...reference.algorithms.wordpiece import PREFIX
from ...reference.engines.cpm import STAND_INS, CpmEngine, CpmModel, cut_words, find_chinese
from ...reference.kinds.model import Files, Model
from .base import Family

BLOCK_CHARACTERS = "a1中+#&._%-"
EDGES_OF_HAN = "\u3400\u4dff\u4e00\u9fd5\u9fd6\u9fff\uf900\U00020000"


class Cpm(Family):
    splits_letters = True

    def __init__(self, model: Model, files: Files) -> None:
        assert isinstance(model.core, CpmModel)
        self._core = model.core
        self._engine = CpmEngine(model.core)
        self._special = model.special_tokens
        self.unknown_id = model.core.vocab.get(model.core.unknown)
        self._load_dictionary()

    def _load_dictionary(self) -> None:
        """Have jieba load it now, without the four lines that it would log."""
        logger = logging.getLogger("jieba")
        was_disabled, logger.disabled = logger.disabled, True
        try:
            self.split("中")
        finally:
            logger.disabled = was_disabled

    def split(self, normalized: str) -> list[str]:
        return cut_words(normalized, stock=self._core.words == "stock")

    def merge(self, words: Sequence[str]) -> list[int]:
        pieces = [p for word in words for p in self._engine.word_pieces(word.translate(STAND_INS))]
        return [self._core.id_of(piece) for piece in self._core.filter_spaces(pieces)]

    def piece(self, id_: int) -> str | None:
        return self._core.piece_of.get(id_)

    def surface(self, id_: int) -> bytes:
        piece = self._core.piece_of[id_]
        return self._core.text_of(piece.removeprefix(PREFIX) or piece).encode()

    def piece_texts(self) -> list[str]:
        ordinary = (piece for piece in self._core.vocab if piece and piece not in self._special)
        # A piece that continues a word needs a word to continue.
        return [self._core.text_of(piece.replace(PREFIX, "q", 1)) for piece in ordinary]

    def hard_texts(self) -> Iterator[str]:
        """Yield what real text lacks: the edges of jieba's blocks, ties in its route and HMM."""
        for length in 2, 3:
            yield from map("".join, product(BLOCK_CHARACTERS, repeat=length))
        for edge, other in product(EDGES_OF_HAN, "的a "):
            yield from (edge + other, other + edge, edge * 2 + other)
        rng = random.Random(0)
        chinese = [piece for piece in self._core.vocab if find_chinese(piece)] or ["的"]
        while True:
            common = chinese[int(len(chinese) * rng.random() ** 3)]
            yield common[0] * rng.randint(3, 9)
            yield "".join(rng.choices(chinese, k=rng.randint(2, 8)))
            yield "".join(rng.choice([common, chr(rng.choice(HAN))]) for _ in range(5))
