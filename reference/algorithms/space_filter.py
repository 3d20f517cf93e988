"""CPM-2's spaces: leave out the one between two non-Chinese pieces, and put it back in decoding.

English would otherwise spend every second id on a space. A piece is *spaced* if it has no Chinese
character and is not the space itself.

>>> spaced = {"big", "cat", "!"}.__contains__
>>> drop_spaces(["big", " ", "cat", " ", "猫"], " ", spaced)
['big', 'cat', ' ', '猫']
>>> restore_spaces(["big", "cat", " ", "猫"], " ", spaced, spaced)
['big', ' ', 'cat', ' ', '猫']

Decoding cannot tell where there never was a space, so the round trip adds some:

>>> restore_spaces(drop_spaces(["cat", "!"], " ", spaced), " ", spaced, spaced)
['cat', ' ', '!']
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

Piece = TypeVar("Piece")
Test = Callable[[Piece], bool]


def is_dropped(pieces: Sequence[Piece], at: int, space: Piece, spaced: Test[Piece]) -> bool:
    is_inner_space = 0 < at < len(pieces) - 1 and pieces[at] == space
    return is_inner_space and spaced(pieces[at - 1]) and spaced(pieces[at + 1])


def drop_spaces(pieces: Sequence[Piece], space: Piece, spaced: Test[Piece]) -> list[Piece]:
    return [piece for at, piece in enumerate(pieces) if not is_dropped(pieces, at, space, spaced)]


def restore_spaces(
    pieces: Sequence[Piece], space: Piece, spaced_after: Test[Piece], spaced_before: Test[Piece]
) -> list[Piece]:
    """Put a space between two pieces where the first takes one after it and the second before."""
    restored: list[Piece] = []
    for piece in pieces:
        if restored and spaced_after(restored[-1]) and spaced_before(piece):
            restored.append(space)
        restored.append(piece)
    return restored
