"""What a decoder is: a stream, which takes one fragment at a time and gives out what is certain.

Each decoder feeds the next. To decode a whole list is to run that chain to its end.

>>> from . import ByteFallback, Metaspace, Utf8
>>> stream = Chain([Metaspace("▁"), ByteFallback(), Utf8("each byte")])
>>> [stream.push(piece) for piece in ["▁caf", "<0xC3>", "<0xA9>", "<0xE4>"]], stream.flush()
([' caf', '', 'é', ''], '�')
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable

Fragment = str | bytes
"""A piece at first, and text in the end. Bytes may be only part of a character."""


class Stream(ABC):
    """One decoder at work on one text."""

    @abstractmethod
    def push(self, fragment: Fragment) -> list[Fragment]: ...

    def flush(self) -> list[Fragment]:
        """End the text, and return what was still waiting."""
        return []

    def break_off(self) -> list[Fragment]:
        """Like `flush`, but without a last character of which only some bytes have come."""
        return self.flush()


class Decoder(ABC):
    @property
    def ignores_bounds(self) -> bool:
        """Whether it makes the same of a text however that is parted into fragments."""
        return False

    @abstractmethod
    def stream(self) -> Stream: ...


class EachPiece(Decoder):
    """A decoder that respells each piece by itself, knowing only whether the text has begun."""

    treats_start_apart = False

    @abstractmethod
    def respell(self, piece: str, at_start: bool) -> Fragment: ...

    def stays_at_start(self, piece: str) -> bool:
        """Whether the text has still not begun after this piece."""
        return False

    def surface(self, piece: str) -> Fragment:
        """Return the text that a piece stands for, without any space that parts it from others."""
        return self.respell(piece, at_start=False)

    def stream(self) -> Stream:
        return _Respelling(self)


class _Respelling(Stream):
    def __init__(self, decoder: EachPiece) -> None:
        self._decoder, self._at_start = decoder, True

    def push(self, fragment: Fragment) -> list[Fragment]:
        at_start, self._at_start = self._at_start, False
        if isinstance(fragment, bytes):
            return [fragment]
        self._at_start = at_start and self._decoder.stays_at_start(fragment)
        return [self._decoder.respell(fragment, at_start)]


class Chain:
    """The streams of some decoders, each feeding the next."""

    def __init__(self, decoders: Iterable[Decoder]) -> None:
        self._streams = [decoder.stream() for decoder in decoders]

    def push(self, fragment: Fragment) -> str:
        fragments = [fragment]
        for stream in self._streams:
            fragments = [new for old in fragments for new in stream.push(old)]
        return "".join(map(as_text, fragments))

    def flush(self, *, broken_off: bool = False) -> str:
        fragments: list[Fragment] = []
        for stream in self._streams:
            fragments = [new for old in fragments for new in stream.push(old)]
            fragments += stream.break_off() if broken_off else stream.flush()
        return "".join(map(as_text, fragments))


def as_text(fragment: Fragment) -> str:
    if isinstance(fragment, bytes):
        raise ValueError("this pipeline's decoders give bytes, so they need Utf8 among them")
    return fragment
