"""Telling a fault in splitting from one in merging, when both spell the same text.

If the reference's own merging gives the candidate's ids once the words are cut in other places,
the fault is probably in splitting.
"""

import string
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, combinations, islice, pairwise, product

from ..anatomy import Anatomy
from ..classes import class_of, rarest_class
from ..witness import Trials

MOST_PROBES = 12
MOST_PIECES = 5000
MOST_RESPLITS = 300
LONGEST_TO_RESPLIT = 300
FAMILIAR = (string.ascii_lowercase, string.ascii_uppercase, string.digits, ".,-=*_/!")


def _cuts(anatomy: Anatomy, normalized: str) -> set[int]:
    return set(accumulate(map(len, anatomy.split(normalized)[:-1])))


def _ids_if_moved(anatomy: Anatomy, text: str, moved: set[int]) -> list[int] | None:
    """Return the ids with a cut made at each of these places that has none, and no other there."""
    normalized = anatomy.normalize(text)
    cuts = sorted({0, len(normalized)} | (_cuts(anatomy, normalized) ^ moved))
    with suppress(ValueError, KeyError):
        return anatomy.merge([normalized[start:end] for start, end in pairwise(cuts)])
    return None


def moved_cuts(anatomy: Anatomy, text: str, actual: list[int]) -> set[int]:
    """Return the fewest places at which other cuts would give the candidate's ids."""
    if len(text) > LONGEST_TO_RESPLIT:
        return set()
    normalized = anatomy.normalize(text)
    cuts = _cuts(anatomy, normalized)
    places = sorted(range(1, len(normalized)), key=lambda place: place not in cuts)
    choices = (set(moved) for count in (1, 2, 3) for moved in combinations(places, count))
    fitting = (
        m for m in islice(choices, MOST_RESPLITS) if _ids_if_moved(anatomy, text, m) == actual
    )
    return next(fitting, set())


def is_rule(
    anatomy: Anatomy, moved: set[int], text: str, is_alone: bool, trials: Trials | None
) -> bool:
    """Tell a splitter's cut from a merge that did not happen, which gives the same ids.

    A splitter sees only classes, so it would cut texts with other letters or digits alike.
    `is_alone` says that no other difference has kept the text from shrinking further.
    """
    normalized = anatomy.normalize(text)
    cuts = _cuts(anatomy, normalized)
    if moved & cuts or (cuts and is_alone):
        return True  # merging sees one word at a time, so its faults shrink to one word
    if anatomy.marks_continuations and not anatomy.splits_letters:
        return True  # a fault within a word would give marked pieces
    votes = 0
    if trials:
        before, after = trials.comparer.judge.template
        for probe, if_cut in islice(_probes(anatomy, text, moved), MOST_PROBES):
            found = [witness.isolated for witness in trials.on(probe, "encode")]
            votes += [*before, *if_cut, *after] in found if found else -1
    if votes:
        return votes > 0
    left, right = map(class_of, normalized[min(moved) - 1 : min(moved) + 1])
    return anatomy.splits_letters or left != right


def in_words(anatomy: Anatomy, moved: set[int], text: str) -> str:
    normalized, place = anatomy.normalize(text), min(moved)
    verb = "joins words" if place in _cuts(anatomy, normalized) else "cuts a word"
    return f"{verb} at {rarest_class(normalized[place - 1 : place + 1])}"


def _probes(anatomy: Anatomy, text: str, moved: set[int]) -> Iterator[tuple[str, list[int]]]:
    """Yield like texts in which the same cuts would show, with the ids that they would give."""
    normalized = anatomy.normalize(text)
    cuts = _cuts(anatomy, normalized)
    # A normalizer may have added a prefix.
    for probe in _like_texts(anatomy, text, min(moved) - (len(normalized) - len(text))):
        if_cut = _ids_if_moved(anatomy, probe, moved)
        alike = probe != text and _cuts(anatomy, anatomy.normalize(probe)) == cuts
        if if_cut and alike and if_cut != _ids_if_moved(anatomy, probe, set()):
            yield probe, if_cut


def _like_texts(anatomy: Anatomy, text: str, place: int) -> Iterator[str]:
    """Yield the text with other characters beside a place, and then pieces of the same classes."""
    beside = [at for at in (place - 1, place) if 0 <= at < len(text)]
    for index, at in product(range(max(map(len, FAMILIAR))), beside):
        others = next((group for group in FAMILIAR if text[at] in group), "")
        if index < len(others):
            yield text[:at] + others[index] + text[at + 1 :]
    classes = list(map(class_of, text))
    for example in islice(anatomy.examples.values(), MOST_PIECES):
        if len(example) == len(text) and list(map(class_of, example)) == classes:
            yield example
