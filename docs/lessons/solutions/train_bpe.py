"""Lesson 3: training byte-level BPE."""

from collections import Counter
from itertools import pairwise

import regex
from byte_bpe import CHARACTER_OF, Pair, join, spell


def best_pair(words: list[tuple[list[str], int]], vocab: dict[str, int]) -> Pair | None:
    """Each word is given as its pieces so far, and how often it occurs."""
    counts = Counter()
    for pieces, times in words:
        for pair in pairwise(pieces):
            counts[pair] += times

    def order(pair: Pair) -> tuple[int, int, int]:
        return -counts[pair], vocab[pair[0]], vocab[pair[1]]

    return min(counts, key=order, default=None)


def train(texts: list[str], pattern: str, size: int) -> tuple[dict[str, int], list[Pair]]:
    counts = Counter(word for text in texts for word in regex.findall(pattern, text))
    words = [(spell(word), times) for word, times in counts.items()]
    vocab = {character: id_ for id_, character in enumerate(sorted(CHARACTER_OF.values()))}
    merges = []
    while len(vocab) < size and (pair := best_pair(words, vocab)):
        merges.append(pair)
        vocab["".join(pair)] = len(vocab)
        words = [(join(pieces, pair), times) for pieces, times in words]
    return vocab, merges
