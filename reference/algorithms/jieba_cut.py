r"""jieba's segmentation from end to end, as `jieba.cut` does it by default.

1. Find the blocks: runs of Han characters, ASCII letters and digits, and `+#&._%-`. Every other
   character is a word by itself, except that CRLF stays together.
2. Read each block along its best route through the dictionary (jieba_route.py).
3. Where the route falls into single characters, the dictionary probably lacks a word, so look at
   that run again. Han goes to the hidden Markov model (jieba_hmm.py), and a pattern cuts the rest.

>>> from ..formats.jieba_files import stock_segmenter
>>> stock_segmenter().cut("他来到了网易杭研大厦, up 3.5%\r\n")
['他', '来到', '了', '网易', '杭研', '大厦', ',', ' ', 'up', ' ', '3.5%', '\r\n']

The route gave `杭`, `研`, `u`, `p` and `3`, `.`, `5`, `%`; step 3 joined them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import regex

from .jieba_hmm import Hmm, guess_words
from .jieba_route import Dictionary, best_route

HAN = range(0x4E00, 0x9FD6)
_HAN = f"{chr(HAN[0])}-{chr(HAN[-1])}"
BLOCK = regex.compile(f"[{_HAN}a-zA-Z0-9+#&._%-]+")
BLOCK_OR_OTHER = regex.compile(f"({BLOCK.pattern})|(\r\n|.)", regex.DOTALL)
PART_OF_RUN = regex.compile(rf"([{_HAN}]+)|([a-zA-Z0-9]+(?:\.[0-9]+)?%?|[+#&._%-]+)")


@dataclass(frozen=True)
class Segmenter:
    dictionary: Dictionary
    hmm: Hmm

    def cut(self, text: str) -> list[str]:
        """Cut text into words. Joined, they are the text again."""
        words: list[str] = []
        for block, other in BLOCK_OR_OTHER.findall(text):
            words += self.cut_block(block) if block else [other]
        return words

    def cut_block(self, block: str) -> Iterator[str]:
        for run, is_unknown in self.stretches(block):
            yield from guess_words(run, self.hmm) if is_unknown else [run]

    def stretches(self, block: str) -> Iterator[tuple[str, bool]]:
        """Yield the words that are settled, and, marked True, the Han that is left to the HMM."""
        route = best_route(block, self.dictionary)
        for are_single, group in groupby(route, key=lambda word: len(word) == 1):
            words = list(group)
            run = "".join(words)
            # If the run is a word, the route knew that, and still preferred its characters.
            if not are_single or len(run) == 1 or self.dictionary.has_word(run):
                yield from ((word, False) for word in words)
            else:
                yield from ((han or other, bool(han)) for han, other in PART_OF_RUN.findall(run))
