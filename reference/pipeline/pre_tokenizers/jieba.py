"""Splitting Chinese into words as jieba does. algorithms/jieba_cut.py explains how."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from ...algorithms.jieba_cut import BLOCK, HAN
from ...formats.jieba_files import stock_segmenter
from ..cutting import CutRule
from ..drawings.jieba_route import jieba_panels
from ..drawings.notes import say
from ..drawings.panel import Panel
from ..drawings.words import words_panel
from ..segment import Segment, Span, end_to_end
from .base import Splitter
from .jieba_process import has_stock_patterns, imported_jieba, initialize, is_stock

BLOCK_CHARACTERS = "a1中+#&._%-"
EDGES_OF_HAN = "\u3400\u4dff\u4e00\u9fd5\u9fd6\u9fff\uf900\U00020000"


@dataclass(frozen=True)
class Jieba(Splitter):
    follows_process: bool = False
    """Whether words that the program has given to jieba count, or only the stock dictionary."""

    splits_letters = True

    def words(self, text: str) -> list[str]:
        # Even a jieba.Tokenizer of our own would share the words that any other has deleted.
        if not (self.follows_process and (jieba := imported_jieba())):
            return stock_segmenter().cut(text)
        initialize(jieba)
        return list(jieba.cut(text, cut_all=False))

    def bounds(self, text: str) -> Iterator[Span]:
        return end_to_end(filter(None, self.words(text)))

    def cut_rule(self, later: CutRule | None) -> CutRule | None:
        if not self._has_stock_blocks():
            return None
        # Each block is read apart, and a character outside the blocks is a word, or ends CRLF.
        return lambda a, b: a != "\r" and not BLOCK.match(a) and self._has_stock_blocks()

    def _has_stock_blocks(self) -> bool:
        """A program can change that at any time, even while it holds a cut rule."""
        jieba = imported_jieba() if self.follows_process else None
        return not jieba or has_stock_patterns(jieba)

    def check_same_elsewhere(self) -> None:
        if self.follows_process and (jieba := imported_jieba()) and not is_stock(jieba):
            raise ValueError(
                "jieba has been edited in this process, and a cluster cannot follow that"
            )

    def explain(self, words: Sequence[Segment]) -> list[Panel]:
        texts, stock = [word.text for word in words], stock_segmenter()
        if any(self.words(text) != stock.cut(text) for text in texts):
            rule = say(
                "This program has edited jieba, so the stock dictionary's route does not apply."
            )
            return [words_panel(texts, self.bounds, rule)]
        rule = say("The route and the second look at its runs give jieba's words.")
        return [*jieba_panels(texts, stock), words_panel(texts, self.bounds, rule)]

    def hard_texts(self, examples: Mapping[str, str]) -> Iterator[str]:
        """Yield what real text lacks: the edges of jieba's blocks, ties in its route and HMM."""
        for length in 2, 3:
            yield from map("".join, product(BLOCK_CHARACTERS, repeat=length))
        for edge, other in product(EDGES_OF_HAN, "的a "):
            yield from (edge + other, other + edge, edge * 2 + other)
        rng = random.Random(0)
        chinese = [text for text in examples.values() if any(ord(c) in HAN for c in text)] or ["的"]
        while True:
            common = chinese[int(len(chinese) * rng.random() ** 3)]
            yield common[0] * rng.randint(3, 9)
            yield "".join(rng.choices(chinese, k=rng.randint(2, 8)))
            yield "".join(rng.choice([common, chr(rng.choice(HAN))]) for _ in range(5))
