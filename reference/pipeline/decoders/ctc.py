"""CTC, for speech models, which give a piece for each moment of sound.

A piece that repeats is said once. A blank parts two that are both meant, and prints nothing:

>>> from .base import Chain
>>> stream = Chain([Ctc(blank="_", word_delimiter="|", cleanup=True)])
>>> "".join(map(stream.push, "aa|bb_e_ee"))
'a bee'
"""

from dataclasses import dataclass

from .base import Decoder, Fragment, Stream, as_text
from .pieces import clean_up


@dataclass(frozen=True)
class Ctc(Decoder):
    blank: str
    word_delimiter: str
    cleanup: bool
    """As in `JoinWordPieces`. Without it the delimiter stays too, as in `tokenizers`."""

    def stream(self) -> Stream:
        return _Collapsing(self)


class _Collapsing(Stream):
    def __init__(self, decoder: Ctc) -> None:
        self._decoder = decoder
        self._previous: Fragment | None = None

    def push(self, fragment: Fragment) -> list[Fragment]:
        if fragment == self._previous:
            return []
        self._previous = fragment
        piece = as_text(fragment).replace(self._decoder.blank, "")
        if self._decoder.cleanup:
            piece = clean_up(piece).replace(self._decoder.word_delimiter, " ")
        return [piece] if piece else []
