"""Lesson 8: training a unigram model. Until the end, a score is a whole number of millionths."""

import math
from collections import Counter

from byte_bpe import join
from train_bpe import best_pair
from unigram import best_path, words_of

MILLION = 1_000_000


def seeds(counts: Counter[str], number: float) -> list[str]:
    words = [(list(word), times) for word, times in counts.items()]
    made = {character: id_ for id_, character in enumerate(sorted(set("".join(counts))))}
    while len(made) < number and (pair := best_pair(words, made)):
        made["".join(pair)] = len(made)
        words = [(join(pieces, pair), times) for pieces, times in words]
    return list(made)


def log(number: int) -> int:
    return int(math.log(number) * MILLION)


def detour(piece: str, scores: dict[str, int]) -> int:
    others = {other: score for other, score in scores.items() if other != piece}
    return sum(scores[part] for part in best_path(piece, others, -math.inf))


def train(texts: list[str], size: int) -> dict[str, float]:
    counts = Counter(word for text in texts for word in words_of(text))
    scores = dict.fromkeys(seeds(counts, 1.5 * size), -MILLION)
    while True:
        uses = dict.fromkeys(scores, 0)
        for word, times in counts.items():
            for piece in best_path(word, scores, -math.inf):
                uses[piece] += times
        total = sum(uses.values()) + len(uses)
        scores = {piece: log(uses[piece] + 1) - log(total) for piece in scores}
        if len(scores) <= size:
            return {piece: score / MILLION for piece, score in scores.items()}

        longer = [piece for piece in scores if len(piece) > 1]
        loss = {piece: uses[piece] * (scores[piece] - detour(piece, scores)) for piece in longer}
        excess = len(scores) - max(size, int(0.8 * len(scores)))
        longer.reverse()  # so that of equal losses, the latest seed goes first
        for piece in sorted(longer, key=loss.get)[:excess]:
            del scores[piece]
