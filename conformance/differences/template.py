"""Differences in the ids that stand around a text, such as `[CLS]` and `[SEP]`."""

from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from ..judge import Judge
from .difference import Difference, Patch

LEAVES_OUT, PUTS_IN, MISPLACES = TEMPLATE_WAYS = "leaves out", "puts in", "misplaces"


def bodies(text: str, ours: list[int], theirs: list[int], judge: Judge) -> tuple[slice, slice]:
    """Return where each side has the text's own ids."""
    before, after = judge.template
    own = slice(len(before), len(ours) - len(after))
    body = ours[own]

    def may_be_added(id_: int) -> bool:
        is_special = id_ in judge.tokenizer.special_ids and id_ != judge.anatomy.unknown_id
        return is_special or id_ in judge.template_ids

    def is_added(id_: int) -> bool:
        spelling = (judge.anatomy.piece(id_) or "").casefold()
        return may_be_added(id_) and id_ not in body and spelling not in text.casefold()

    # If the text's ids are right, they tell best what stands around them.
    starts = range(len(list(takewhile(may_be_added, theirs))) + 1)
    fitting = [
        place
        for place in (slice(start, start + len(body)) for start in starts)
        if theirs[place] == body and all(map(may_be_added, theirs[place.stop :]))
    ]
    if fitting:
        return own, max(
            fitting, key=lambda p: (theirs[p.stop :] == after, theirs[: p.start] == before)
        )
    start = _past(before, list(takewhile(may_be_added, theirs)))
    end = len(theirs) - _past(after[::-1], list(takewhile(may_be_added, reversed(theirs[start:]))))
    start += len(list(takewhile(is_added, theirs[start:end])))
    end -= len(list(takewhile(is_added, reversed(theirs[start:end]))))
    return own, slice(start, end)


def _past(side: list[int], run: list[int]) -> int:
    """Return where one side of the template ends in a run of special ids, or else 0."""
    places = (at for at in range(len(run)) if run[at : at + len(side)] == side)
    return next((at + len(side) for at in places), 0)


def in_template(
    ours: list[int], theirs: list[int], own: slice, their_own: slice
) -> Iterator[Difference]:
    before, after = ours[: own.start], ours[own.stop :]
    their_before, their_after = theirs[: their_own.start], theirs[their_own.stop :]
    if (before, after) == (their_before, their_after):
        return
    wanted, given = Counter(before + after), Counter(their_before + their_after)
    for id_ in wanted - given:
        in_front = before.count(id_) > their_before.count(id_)
        at = ours.index(id_, 0 if in_front else own.stop)
        yield _difference(LEAVES_OUT, id_, Patch(at, at + 1, []))
    for id_ in given - wanted:
        at = 0 if their_before.count(id_) > before.count(id_) else len(ours)
        yield _difference(PUTS_IN, id_, Patch(at, at, [id_]))
    if wanted == given:
        yield _difference(
            MISPLACES, None, Patch(0, len(ours), their_before + ours[own] + their_after)
        )


def _difference(way: str, id_: int | None, patch: Patch) -> Difference:
    return Difference(way=way, traits=frozenset([(way, id_)]), exact=id_, patch=patch)
