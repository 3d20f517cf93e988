"""SentencePiece's decoding: join the pieces, turn `▁` into spaces, drop the space that was added.

A piece is text, a byte, or a fixed surface: nothing for a control piece, ` ⁇ ` for the unknown one.
The decoder takes them one at a time, and gives out each character as soon as it is certain.

>>> decoder = Detokenizer(drop_one_space=True, drop_all_spaces=False)
>>> [decoder.push(piece) for piece in [Surface(""), "▁caf", 0xC3, 0xA9, "▁au", 0xE4, 0xB8]]
['', 'caf', '', 'é', ' au', '', '']

Each byte that is not part of a character becomes a U+FFFD of its own:

>>> decoder.flush()
'��'
"""

from typing import NamedTuple

from .normalize import SPACE_MARK
from .utf8_stream import Utf8Stream

_STRAY_BYTES = dict.fromkeys(range(0xDC80, 0xDD00), "\ufffd")


class Surface(NamedTuple):
    """Text that is printed just as it is."""

    text: str


Printable = str | int | Surface


class Detokenizer:
    def __init__(self, *, drop_one_space: bool, drop_all_spaces: bool) -> None:
        """With `drop_all_spaces`, each piece loses a leading `▁` until something is printed."""
        self._dropping = drop_one_space or drop_all_spaces
        self._drop_all_spaces = drop_all_spaces
        self._bytes = Utf8Stream("surrogateescape")

    def push(self, piece: Printable) -> str:
        if isinstance(piece, int):
            self._dropping = False
            return self._bytes.push(bytes([piece])).translate(_STRAY_BYTES)
        if isinstance(piece, Surface):
            text = piece.text
        else:
            if self._dropping:
                piece = piece.removeprefix(SPACE_MARK)
                self._dropping = self._drop_all_spaces
            text = piece.replace(SPACE_MARK, " ")
        if text:
            self._dropping = False
        return self.flush() + text

    def flush(self) -> str:
        """End a run of bytes."""
        return self._bytes.flush().translate(_STRAY_BYTES)
