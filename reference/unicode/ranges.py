"""Sets of code points, as sorted ranges that do not touch.

>>> written(union(parsed("30-39 61"), parsed("3A-40")))
'30-40 61'
>>> written(complement(parsed("0-40 5B-10FFFF")))
'41-5A'
"""

from bisect import bisect
from collections.abc import Iterable, Mapping
from itertools import chain

CODE_POINTS = 0x110000

Ranges = tuple[range, ...]


def parsed(text: str) -> Ranges:
    """Read ranges in hexadecimal, with both ends included."""
    ends = (part.split("-") for part in text.split())
    return tuple(range(int(pair[0], 16), int(pair[-1], 16) + 1) for pair in ends)


def written(ranges: Ranges) -> str:
    return " ".join(f"{r[0]:X}-{r[-1]:X}" if len(r) > 1 else f"{r[0]:X}" for r in ranges)


def union(*sets: Iterable[range]) -> Ranges:
    joined: list[range] = []
    for run in sorted(chain(*sets), key=lambda run: run.start):
        if joined and run.start <= joined[-1].stop:
            joined[-1] = range(joined[-1].start, max(joined[-1].stop, run.stop))
        else:
            joined.append(run)
    return tuple(joined)


def complement(ranges: Ranges) -> Ranges:
    starts = [0, *(run.stop for run in ranges)]
    stops = [*(run.start for run in ranges), CODE_POINTS]
    return tuple(filter(None, map(range, starts, stops)))


def contains(ranges: Ranges, character: str) -> bool:
    after = bisect(ranges, ord(character), key=lambda run: run.start)
    return after > 0 and ord(character) in ranges[after - 1]


def by_code_point(classes: Mapping[int, Ranges]) -> bytearray:
    """Return a table with the last class that holds each code point, or 0.

    With it, `str.translate` spells a text in classes, which a plain pattern can then search.

    >>> "1 ab".translate(by_code_point({ord("d"): parsed("30-39"), ord("l"): parsed("61-7A")}))
    'd\\x00ll'
    """
    table = bytearray(CODE_POINTS)
    for class_, ranges in classes.items():
        for run in ranges:
            table[run.start : run.stop] = bytes([class_]) * len(run)
    return table


def bracketed(ranges: Ranges) -> str:
    """Return the pattern, for `re`, that matches one of these characters."""
    return "[" + "".join(rf"\U{run[0]:08X}-\U{run[-1]:08X}" for run in ranges) + "]"
