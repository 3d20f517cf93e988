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
    vocabulary = first
    while pair := best_pair(words, made):
        new_piece = pair[0] + pair[1].removeprefix("##")
        made[new_piece] = len(made)
        words = [(join(pieces, pair, new_piece), times) for pieces, times in words]
        in_use = {piece for pieces, _ in words for piece in pieces}
        kept = [piece for piece in made if piece in first or piece in in_use]
        if len(kept) > size:
            break
        vocabulary = kept
    return vocabulary
