r"""Reading each run of bytes as UTF-8. Libraries differ in what they make of a broken one:

>>> from .base import Chain
>>> for rule in "each character", "each byte", "whole run":
...     stream = Chain([Utf8(rule)])
...     print(f"{rule:15}", stream.push(b"A\xe4\xb8") + stream.flush())
each character  A�
each byte       A��
whole run       ���
"""

from dataclasses import dataclass
from typing import Literal

from ...algorithms.utf8_stream import Utf8Stream
from .base import Decoder, Fragment, Stream

_ESCAPED_BYTES = dict.fromkeys(range(0xDC80, 0xDD00), "\ufffd")


@dataclass(frozen=True)
class Utf8(Decoder):
    replaces: Literal["each character", "each byte", "whole run", "nothing"]
    """What becomes U+FFFD. With "nothing", broken UTF-8 is a UnicodeDecodeError."""

    def stream(self) -> Stream:
        if self.replaces in ("whole run", "nothing"):
            return _WholeRuns(strict=self.replaces == "nothing")
        return _AsTheyCome("replace" if self.replaces == "each character" else "surrogateescape")


class _AsTheyCome(Stream):
    def __init__(self, errors: str) -> None:
        self._bytes = Utf8Stream(errors)

    def push(self, fragment: Fragment) -> list[Fragment]:
        if isinstance(fragment, str):
            return [*self.flush(), fragment]
        return [self._bytes.push(fragment).translate(_ESCAPED_BYTES)]

    def flush(self) -> list[Fragment]:
        text = self._bytes.flush()
        return [text.translate(_ESCAPED_BYTES)] if text else []

    def break_off(self) -> list[Fragment]:
        return []


class _WholeRuns(Stream):
    """A later byte can spoil all before it, so a run waits until it has ended."""

    def __init__(self, *, strict: bool) -> None:
        self._strict, self._run = strict, bytearray()

    def push(self, fragment: Fragment) -> list[Fragment]:
        if isinstance(fragment, str):
            return [*self.flush(), fragment]
        self._run += fragment
        return []

    def flush(self) -> list[Fragment]:
        run, self._run = bytes(self._run), bytearray()
        try:
            return [run.decode()] if run else []
        except UnicodeDecodeError:
            if self._strict:
                raise
            return ["\ufffd"] * len(run)

    def break_off(self) -> list[Fragment]:
        characters = Utf8Stream("surrogateescape").push(bytes(self._run))
        self._run = bytearray(characters.encode(errors="surrogateescape"))
        return self.flush()
