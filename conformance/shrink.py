"""Shrinking an input for as long as it still fails: first to fewer items, then to plainer ones.

Plainer characters make the different texts that one fault spoils end up alike.

>>> def has_two_digits(text):
...     return sum(map(str.isdigit, text)) > 1
>>> *_, smallest = shrink("Jackdaws: 42 of them", has_two_digits, plainer_texts)
>>> smallest
'00'
"""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

from .cases import Case

Input = TypeVar("Input", str, tuple[int, ...])

PLAIN = "as .'0A\n\té中"
"""Stand-ins, the plainest first."""
SHORT = 12
MOST_PLACES = 48


def shrink(
    case: Input,
    fails: Callable[[Input], bool],
    plainer: Callable[[Input], Iterator[Input]] | None = None,
) -> Iterator[Input]:
    """Yield ever simpler failing inputs, so that the caller can stop at any time."""
    tried = {hash(case)}

    def first_failing(proposals: Iterator[Input]) -> Input | None:
        for proposal in proposals:
            if hash(proposal) not in tried:
                tried.add(hash(proposal))
                if fails(proposal):
                    return proposal
        return None

    size = len(case)
    while True:
        if size:
            simpler = first_failing(_without(case, size))
            size = size // 2 if simpler is None else min(size, len(simpler))
        else:
            simpler = first_failing(chain(_without_any(case), plainer(case) if plainer else ()))
            if simpler is None:
                return
        if simpler is not None:
            yield (case := simpler)


def _without(case: Input, size: int) -> Iterator[Input]:
    """Yield the input less each stretch of this size, or less some of them if there are many."""
    starts = range(0, len(case), size)
    for start in starts[:: 1 + len(starts) // MOST_PLACES]:
        yield case[:start] + case[start + size :]
    yield case[:-size]


def _without_any(case: Input) -> Iterator[Input]:
    if len(case) > SHORT:
        yield from _without(case, 1)
        return
    for size in range(len(case), 0, -1):
        yield from (case[:at] + case[at + size :] for at in range(len(case) - size + 1))


def plainer_ids(stand_ins: Sequence[int], ids: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """`stand_ins` has the plainest first."""
    for at, id_ in enumerate(ids[:SHORT]):
        for plain in stand_ins[: stand_ins.index(id_) if id_ in stand_ins else None]:
            yield (*ids[:at], plain, *ids[at + 1 :])


def plainer_texts(text: str) -> Iterator[str]:
    distinct = [*dict.fromkeys(text)][:MOST_PLACES]
    if len(distinct) > 1:  # a limit on length shows in a run of anything
        yield from (plain * len(text) for plain in _plainer(min(distinct, key=rank)))
    for character in distinct:
        yield from (text.replace(character, plain) for plain in _plainer(character))
    if len(text) <= SHORT:
        for at, character in enumerate(text):
            yield from (text[:at] + plain + text[at + 1 :] for plain in _plainer(character))
        for at in range(len(text) - 1):  # as from `'ll` to `'s`
            yield from (text[:at] + plain + text[at + 2 :] for plain in "as")


def _plainer(character: str) -> list[str]:
    base = unicodedata.normalize("NFKD", character)[0]
    return [c for c in (*PLAIN, base) if rank(c) < rank(character)]


def rank(character: str) -> tuple[int, ...]:
    stand_in = character in PLAIN
    return (
        not character.isascii(),
        not stand_in,
        PLAIN.index(character) if stand_in else ord(character),
    )


def complexity(case: Case) -> tuple[object, ...]:
    """Order inputs from the simplest. A text is easier to read than ids."""
    if isinstance(case, str):
        return False, len(case), sorted(map(rank, case), reverse=True), case
    return True, len(case), case
