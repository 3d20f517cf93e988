"""Putting back the spaces that CPM-2's filter drops. See algorithms/space_filter.py."""

from dataclasses import dataclass

from ...algorithms.space_filter import restore_spaces
from ...ids import UnknownIdError
from .base import Decoder, Fragment, Stream


@dataclass(frozen=True, eq=False, repr=False)
class RestoreSpaces(Decoder):
    space_id: int
    space: str | None
    """The piece with that id. A very small vocabulary may have none."""
    spaced_after: frozenset[str]
    spaced_before: frozenset[str]
    """A space comes between a piece of the first set and one of the second."""

    def stream(self) -> Stream:
        return _Restoring(self)


class _Restoring(Stream):
    def __init__(self, decoder: RestoreSpaces) -> None:
        self._decoder = decoder
        self._previous: list[Fragment] = []

    def push(self, fragment: Fragment) -> list[Fragment]:
        decoder = self._decoder
        tests = decoder.spaced_after.__contains__, decoder.spaced_before.__contains__
        restored = restore_spaces([*self._previous, fragment], decoder.space or "", *tests)
        new = restored[len(self._previous) :]
        if len(new) > 1 and decoder.space is None:
            raise UnknownIdError(decoder.space_id)
        self._previous = [fragment]
        return new
