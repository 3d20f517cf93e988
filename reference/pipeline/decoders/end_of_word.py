"""`BPEDecoder`: the suffix that ends a word becomes a space, except in the last piece.

>>> from .base import Chain
>>> stream = Chain([EndOfWord("</w>")])
>>> [stream.push(piece) for piece in ["low", "er</w>", "case</w>"]], stream.flush()
(['low', '', 'er '], 'case')
"""

from dataclasses import dataclass

from .base import Decoder, Fragment, Stream, as_text


@dataclass(frozen=True)
class EndOfWord(Decoder):
    suffix: str

    def stream(self) -> Stream:
        return _EndingWords(self.suffix)


class _EndingWords(Stream):
    """A piece with the suffix waits until it is known whether another follows."""

    def __init__(self, suffix: str) -> None:
        self._suffix = suffix
        self._waiting: list[str] = []

    def push(self, fragment: Fragment) -> list[Fragment]:
        piece, earlier = as_text(fragment), self._release(" ")
        if self._suffix not in piece:
            return [*earlier, piece]
        self._waiting.append(piece)
        return earlier

    def flush(self) -> list[Fragment]:
        return self._release("")

    def _release(self, space: str) -> list[Fragment]:
        return [self._waiting.pop().replace(self._suffix, space)] if self._waiting else []
