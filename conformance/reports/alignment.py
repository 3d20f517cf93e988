"""Two lists of tokens, one above the other, so that the same text is in the same column."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, count, pairwise

from ..anatomy import Anatomy
from .spelling import visible

BEFORE = 3
SHOWN = 10
LONGEST_PIECE = 16


def aligned(expected: Sequence[int], actual: Sequence[int], anatomy: Anatomy) -> list[str]:
    """Return five lines: each side's pieces and ids, and marks under the columns that differ."""
    from rich.cells import cell_len

    first = next(i for i in count() if expected[i : i + 1] != actual[i : i + 1])
    start = max(0, first - BEFORE)
    ours, theirs = expected[start : start + SHOWN], actual[start : start + SHOWN]
    lines = ["… " * bool(start)] * 4 + ["  " * bool(start)]
    for left, right in _columns(ours, theirs, anatomy):
        cells = [*_cells(left, anatomy), *_cells(right, anatomy)]
        width = max(map(cell_len, cells))
        cells.append("^" * width * (left != right))
        padded = (cell + " " * (width - cell_len(cell) + 2) for cell in cells)
        lines = [line + cell for line, cell in zip(lines, padded, strict=True)]
    for row, ids in (0, expected), (2, actual):
        if (more := len(ids) - start - SHOWN) > 0:
            lines[row] += f"… {more:,} more"
        elif not ids:
            lines[row] = "(no ids)"
    return [line.rstrip() for line in lines]


def _cells(ids: Sequence[int], anatomy: Anatomy) -> tuple[str, str]:
    from rich.cells import cell_len

    pieces, numbers = [], []
    for id_ in ids:
        piece = anatomy.piece(id_)
        if piece and len(piece) > LONGEST_PIECE:
            piece = f"{piece[:4]}…{len(piece)}"
        label = "(no such id)" if piece is None else f"[{visible(piece)}]"
        width = max(cell_len(label), len(str(id_)))
        pieces.append(label + " " * (width - cell_len(label)))
        numbers.append(str(id_).ljust(width))
    return " ".join(pieces), " ".join(numbers)


def _columns(
    ours: Sequence[int], theirs: Sequence[int], anatomy: Anatomy
) -> Iterator[tuple[Sequence[int], Sequence[int]]]:
    """Cut where both sides end a token, if they spell one text, and else at the ids they share."""
    our_parts, their_parts = (
        [anatomy.surface(id_) if anatomy.piece(id_) else b"" for id_ in ids]
        for ids in (ours, theirs)
    )
    shorter, longer = sorted([b"".join(our_parts), b"".join(their_parts)], key=len)
    if all(our_parts + their_parts) and longer.startswith(shorter):
        our_ends, their_ends = ([0, *accumulate(map(len, p))] for p in (our_parts, their_parts))
        cuts = [(i, their_ends.index(end)) for i, end in enumerate(our_ends) if end in their_ends]
        for (a, c), (b, d) in pairwise(dict.fromkeys([*cuts, (len(ours), len(theirs))])):
            yield ours[a:b], theirs[c:d]
    else:
        for _, a, b, c, d in SequenceMatcher(None, ours, theirs).get_opcodes():
            yield ours[a:b], theirs[c:d]
