"""Lesson 4: encoding and decoding with WordPiece."""

import regex

LONGEST_WORD = 100


class Tokenizer:
    def __init__(self, vocab: dict[str, int]) -> None:
        self.vocab = vocab
        self.piece_of = {id_: piece for piece, id_ in vocab.items()}

    def pieces(self, word: str) -> list[str]:
        if len(word) > LONGEST_WORD:
            return ["[UNK]"]
        pieces, start = [], 0
        while start < len(word):
            prefix = "##" if start else ""
            ends = range(start + 1, len(word) + 1)
            fitting = [end for end in ends if prefix + word[start:end] in self.vocab]
            if not fitting:
                return ["[UNK]"]
            pieces.append(prefix + word[start : fitting[-1]])
            start = fitting[-1]
        return pieces

    def encode(self, text: str) -> list[int]:
        words = regex.findall(r"\S+", text)
        return [self.vocab[piece] for word in words for piece in self.pieces(word)]

    def decode(self, ids: list[int]) -> str:
        pieces = [self.piece_of[id_] for id_ in ids]
        rest = [piece[2:] if piece.startswith("##") else " " + piece for piece in pieces[1:]]
        return "".join(pieces[:1] + rest)
