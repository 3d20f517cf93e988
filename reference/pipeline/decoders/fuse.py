"""Joining all pieces into one, for the decoders after it. So the text waits until it has ended.

>>> from ..normalizers import Replace
>>> from . import Chain, NormalizeEach
>>> stream = Chain([Fuse(), NormalizeEach(Replace("ab", "c"))])
>>> [stream.push(piece) for piece in "ab"], stream.flush()
(['', ''], 'c')
"""

from dataclasses import dataclass

from .base import Decoder, Fragment, Stream, as_text


@dataclass(frozen=True)
class Fuse(Decoder):
    ignores_bounds = True

    def stream(self) -> Stream:
        return _Fusing()


class _Fusing(Stream):
    def __init__(self) -> None:
        self._pieces: list[str] = []

    def push(self, fragment: Fragment) -> list[Fragment]:
        self._pieces.append(as_text(fragment))
        return []

    def flush(self) -> list[Fragment]:
        return ["".join(self._pieces)]
