"""Lesson 1: every stage of the pipeline, around a model that has only whole words."""

import regex

ADDED_TOKEN = regex.compile(r"(\[UNK\]|\[CLS\]|\[SEP\])")
WORD = regex.compile(r"[a-z]+|\S")


class Tokenizer:
    def __init__(self, vocab: dict[str, int]) -> None:
        self.vocab = vocab
        self.piece_of = {id_: piece for piece, id_ in vocab.items()}

    def encode(self, text: str) -> list[int]:
        pieces = []
        for segment in ADDED_TOKEN.split(text):
            if ADDED_TOKEN.fullmatch(segment):
                pieces.append(segment)
            else:
                words = WORD.findall(segment.lower())
                pieces += [word if word in self.vocab else "[UNK]" for word in words]
        return [self.vocab[piece] for piece in ["[CLS]", *pieces, "[SEP]"]]

    def decode(self, ids: list[int]) -> str:
        text = ""
        for piece in (self.piece_of[id_] for id_ in ids):
            text += " " + piece if text and piece not in (".", ",", "!") else piece
        return text
