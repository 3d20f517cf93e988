"""Lesson 5: training WordPiece."""

from collections import Counter

import regex
from train_bpe import best_pair


def join(pieces: list[str], pair: tuple[str, str], new_piece: str) -> list[str]:
    joined = []
    for piece in pieces:
        if joined and (joined[-1], piece) == pair:
            joined[-1] = new_piece
        else:
            joined.append(piece)
    return joined


def train(texts: list[str], size: int) -> list[str]:
    counts = Counter(word for text in texts for word in regex.findall(r"\S+", text))
    words = [([word[0], *("##" + c for c in word[1:])], times) for word, times in counts.items()]
    characters = sorted({c for word in counts for c in word})
    continuing = sorted({"##" + c for word in counts for c in word[1:]})
    first = ["[UNK]", *characters, *continuing]

    made = {piece: number for number, piece in enumerate(first)}
    room = size - len(first)
    for _ in range(room + room // 10 + 1):
        if not (pair := best_pair(words, made)):
            break
        new_piece = pair[0] + pair[1].removeprefix("##")
        made[new_piece] = len(made)
        words = [(join(pieces, pair, new_piece), times) for pieces, times in words]

    uses = Counter()
    for pieces, times in words:
        for piece in pieces:
            uses[piece] += times
    merged = list(made)[len(first) :]
    return first + sorted(merged, key=lambda piece: -uses[piece])[:room]  # ties keep their order
