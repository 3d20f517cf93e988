"""Lesson 6: encoding and decoding with SentencePiece BPE."""

from itertools import groupby, pairwise

import regex

UNKNOWN, START, END = 0, 1, 2
BYTE_IDS = range(3, 259)


class Tokenizer:
    def __init__(self, vocab: dict[str, int], scores: dict[str, float]) -> None:
        self.vocab, self.scores = vocab, scores
        self.piece_of = {id_: piece for piece, id_ in vocab.items()}

    def merge(self, word: str) -> list[str]:
        pieces = list(word)
        while True:
            joined = [left + right for left, right in pairwise(pieces)]
            places = [at for at, piece in enumerate(joined) if piece in self.scores]
            if not places:
                return pieces
            best = max(places, key=lambda at: self.scores[joined[at]])  # of equals, the first
            pieces[best : best + 2] = [joined[best]]

    def look_up(self, piece: str) -> list[int]:
        if piece in self.scores:
            return [self.vocab[piece]]
        return [BYTE_IDS[byte] for byte in piece.encode()]

    def encode(self, text: str) -> list[int]:
        normalized = "▁" + text.replace(" ", "▁") if text else ""
        words = regex.findall("▁+[^▁]*", normalized)
        return [id_ for word in words for piece in self.merge(word) for id_ in self.look_up(piece)]

    def decode(self, ids: list[int]) -> str:
        text = ""
        for are_bytes, run in groupby(ids, key=lambda id_: id_ in BYTE_IDS):
            if are_bytes:
                escaped = bytes(id_ - BYTE_IDS[0] for id_ in run).decode(errors="surrogateescape")
                text += regex.sub("[\udc80-\udcff]", "\ufffd", escaped)
            else:
                text += "".join(map(self.text_of, run))
        first = next((self.piece_of[id_] for id_ in ids if id_ not in (START, END)), "")
        return text[1:] if first.startswith("▁") else text

    def text_of(self, id_: int) -> str:
        if id_ in (START, END):
            return ""
        return " ⁇ " if id_ == UNKNOWN else self.piece_of[id_].replace("▁", " ")
