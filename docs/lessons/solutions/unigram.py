"""Lesson 7: encoding with a unigram model."""

import unicodedata

import regex

LONGEST_PIECE = 16


def words_of(text: str) -> list[str]:
    words = []
    for run in regex.findall(r"\S+", unicodedata.normalize("NFKC", text)):
        words += regex.findall("▁[^▁]*", run if run.startswith("▁") else "▁" + run)
    return words


def best_path(word: str, scores: dict[str, float], unknown_score: float) -> list[str]:
    best = [0.0]  # for each place, the score of the best way there
    last_start = [0]  # and where that way's last piece starts
    for end in range(1, len(word) + 1):
        ways = {
            start: best[start] + scores.get(word[start:end], unknown_score)
            for start in range(max(0, end - LONGEST_PIECE), end)
            if word[start:end] in scores or start == end - 1
        }
        start = max(ways, key=ways.get)  # of equals the first, which has the longest last piece
        best.append(ways[start])
        last_start.append(start)
    pieces, end = [], len(word)
    while end:
        pieces.append(word[last_start[end] : end])
        end = last_start[end]
    return pieces[::-1]


class Tokenizer:
    def __init__(self, scores: dict[str, float]) -> None:
        self.scores, self.unknown_score = scores, min(scores.values()) - 10
        self.vocab = {piece: id_ for id_, piece in enumerate(scores)}

    def encode(self, text: str) -> list[int]:
        ids, unknown = [], self.vocab["<unk>"]
        for word in words_of(text):
            for piece in best_path(word, self.scores, self.unknown_score):
                id_ = self.vocab.get(piece, unknown)
                if id_ != unknown or ids[-1] != unknown:  # a word's first piece, with ▁, is known
                    ids.append(id_)
        return ids
