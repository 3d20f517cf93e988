"""Lesson 9: cutting Chinese into words as jieba does."""

from itertools import groupby
from math import log

import regex

Table = dict[str, dict[str, float]]

BLOCK_OR_OTHER = regex.compile(r"([\u4e00-\u9fd5a-zA-Z0-9+#&._%-]+)|(\r\n|.)", regex.DOTALL)
HAN_OR_OTHER = regex.compile(r"([\u4e00-\u9fd5]+)|([a-zA-Z0-9]+(?:\.[0-9]+)?%?|[+#&._%-]+)")
LONGEST_WORD = 16
UNSEEN = -3.14e100
MAY_FOLLOW = {"B": "ES", "M": "BM", "E": "BM", "S": "ES"}


class Segmenter:
    def __init__(
        self,
        counts: dict[str, int],
        total: int,
        start: dict[str, float],
        transition: Table,
        emission: Table,
    ) -> None:
        self.counts, self.total = counts, total
        self.start, self.transition, self.emission = start, transition, emission

    def cut(self, text: str) -> list[str]:
        words = []
        for block, other in BLOCK_OR_OTHER.findall(text):
            words += self.cut_block(block) if block else [other]
        return words

    def cut_block(self, block: str) -> list[str]:
        words = []
        for are_single, group in groupby(self.route(block), key=lambda word: len(word) == 1):
            on_route = list(group)
            run = "".join(on_route)
            if not are_single or len(run) == 1 or run in self.counts:
                words += on_route
                continue
            for han, other in HAN_OR_OTHER.findall(run):
                words += self.guess(han) if han else [other]
        return words

    def weight(self, word: str) -> float:
        return log(self.counts.get(word, 1)) - log(self.total)

    def route(self, block: str) -> list[str]:
        best = {len(block): (0.0, 0)}  # for each place: the score from there on, and a word's end
        for start in reversed(range(len(block))):
            ends = range(start + 1, min(start + LONGEST_WORD, len(block)) + 1)
            ends = [end for end in ends if block[start:end] in self.counts] or [start + 1]
            best[start] = max((self.weight(block[start:end]) + best[end][0], end) for end in ends)
        words, start = [], 0
        while start < len(block):
            words.append(block[start : best[start][1]])
            start = best[start][1]
        return words

    def guess(self, han: str) -> list[str]:
        score = {tag: self.start[tag] + self.emission[tag].get(han[0], UNSEEN) for tag in "BMES"}
        tags = {tag: tag for tag in "BMES"}  # the best way to each tag
        for character in han[1:]:
            ways = {tag: self.best_way(score, tag, character) for tag in "BMES"}
            score = {tag: ways[tag][0] for tag in "BMES"}
            tags = {tag: tags[ways[tag][1]] + tag for tag in "BMES"}
        _, last = max((score[tag], tag) for tag in "ES")
        marked = (c + " " if tag in "ES" else c for c, tag in zip(han, tags[last], strict=True))
        return "".join(marked).split()

    def best_way(self, score: dict[str, float], tag: str, character: str) -> tuple[float, str]:
        """Return the score, and the tag before. In a tie, `max` takes the later letter."""
        emission = self.emission[tag].get(character, UNSEEN)
        return max(
            (score[before] + self.transition[before][tag] + emission, before)
            for before in MAY_FOLLOW[tag]
        )
