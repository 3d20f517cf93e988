"""Lesson 2: encoding and decoding with byte-level BPE."""

from itertools import pairwise

import regex

Pair = tuple[str, str]

VISIBLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
INVISIBLE = [byte for byte in range(256) if byte not in VISIBLE]
CHARACTER_OF = {byte: chr(byte) for byte in VISIBLE}
CHARACTER_OF |= {byte: chr(256 + n) for n, byte in enumerate(INVISIBLE)}
BYTE_OF = {character: byte for byte, character in CHARACTER_OF.items()}


def spell(word: str) -> list[str]:
    return [CHARACTER_OF[byte] for byte in word.encode()]


def join(pieces: list[str], pair: Pair) -> list[str]:
    """Join the pair wherever it stands, from left to right."""
    joined, at = [], 0
    while at < len(pieces):
        width = 2 if tuple(pieces[at : at + 2]) == pair else 1
        joined.append("".join(pieces[at : at + width]))
        at += width
    return joined


class Tokenizer:
    def __init__(self, pattern: str, vocab: dict[str, int], merges: list[Pair]) -> None:
        self.pattern, self.vocab = regex.compile(pattern), vocab
        self.piece_of = {id_: piece for piece, id_ in vocab.items()}
        self.ranks = {pair: rank for rank, pair in enumerate(merges)}

    def merge(self, pieces: list[str]) -> list[str]:
        while listed := [pair for pair in pairwise(pieces) if pair in self.ranks]:
            pieces = join(pieces, min(listed, key=self.ranks.get))
        return pieces

    def encode(self, text: str) -> list[int]:
        words = self.pattern.findall(text)
        return [self.vocab[piece] for word in words for piece in self.merge(spell(word))]

    def decode(self, ids: list[int]) -> str:
        spelled = "".join(self.piece_of[id_] for id_ in ids)
        return bytes(BYTE_OF[character] for character in spelled).decode(errors="replace")
