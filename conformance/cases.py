"""What is put to a candidate: a text, or ids that are only decoded."""

from typing import Literal

Case = str | tuple[int, ...]
Call = Literal["encode", "decode", "spans"]
"""For a text, `decode` is given the ids that the reference has for it."""


def holds(case: Case, part: Case) -> bool:
    """
    >>> holds("abc", "bc"), holds((1, 2, 3), (2, 3)), holds((1, 2, 3), (1, 3))
    (True, True, False)
    """
    if isinstance(case, str) or isinstance(part, str):
        return isinstance(case, str) and isinstance(part, str) and part in case
    return any(case[at : at + len(part)] == part for at in range(len(case) + 1))


def as_json(case: Case) -> str | list[int]:
    return case if isinstance(case, str) else list(case)
