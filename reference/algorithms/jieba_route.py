"""jieba's first step: the likeliest way to read a text as words of a dictionary.

Chinese has no spaces, and a text can be read in many ways. Every dictionary word in it is an edge
of a graph, from the word's start to its end. A word's probability is its share of all counts, and
a route's is the product of its words', or, as here, the sum of their logarithms.

>>> dictionary = Dictionary.of({"研究": 40, "研究生": 10, "生命": 30, "生": 15, "命": 5})
>>> word_graph("研究生命", dictionary)
[[2, 3], [2], [3, 4], [4]]
>>> best_route("研究生命", dictionary)
['研究', '生命']

The best route from a position is one word and then the best route from that word's end, so one pass
from right to left finds them all:

    from 命     命 0.05
    from 生     生 0.15 x 0.05          生命 0.3              takes 生命
    from 究     究 0.01 x 0.3                                 no word starts here: a count of 1
    from 研     研究 0.4 x 0.3          研究生 0.1 x 0.05     takes 研究

Of two routes that score the same, the one with the longer first word wins:

>>> best_route("哈哈哈", Dictionary.of({"哈": 1, "哈哈": 1}))
['哈哈', '哈']
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log
from typing import NamedTuple, Self


@dataclass(frozen=True)
class Dictionary:
    counts: Mapping[str, int]
    """How often each word occurs. What only begins a word is listed too, with 0."""
    total: int

    @classmethod
    def of(cls, counts: Mapping[str, int], total: int | None = None) -> Self:
        beginnings = {word[:end]: 0 for word in counts for end in range(1, len(word))}
        return cls({**beginnings, **counts}, sum(counts.values()) if total is None else total)

    def has_word(self, text: str) -> bool:
        return bool(self.counts.get(text))

    def weight(self, word: str) -> float:
        return log(self.counts.get(word) or 1) - log(self.total)


class Route(NamedTuple):
    """The best route from some position. Routes compare by score, and then by length."""

    score: float
    word_end: int


def word_graph(text: str, dictionary: Dictionary) -> list[list[int]]:
    """Return, for each position, where the words that start there end."""
    graph = []
    for start in range(len(text)):
        ends = []
        for end in range(start + 1, len(text) + 1):
            if text[start:end] not in dictionary.counts:
                break
            if dictionary.has_word(text[start:end]):
                ends.append(end)
        graph.append(ends or [start + 1])
    return graph


def best_steps(text: str, dictionary: Dictionary) -> list[Route]:
    """Return the first step of the best route from each position."""
    graph = word_graph(text, dictionary)
    steps = [Route(0.0, len(text))] * (len(text) + 1)
    for start in reversed(range(len(text))):
        steps[start] = max(
            Route(dictionary.weight(text[start:end]) + steps[end].score, end)
            for end in graph[start]
        )
    return steps


def best_route(text: str, dictionary: Dictionary) -> list[str]:
    """Return the words along the best route."""
    steps = best_steps(text, dictionary)
    words, start = [], 0
    while start < len(text):
        end = steps[start].word_end
        words.append(text[start:end])
        start = end
    return words
