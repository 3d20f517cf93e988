"""Naming the stage at which a candidate most likely goes wrong, from its ids alone.

If the reference's own merging gives the candidate's ids once the words are cut differently, the
fault is probably in splitting. If not, the ids either spell another text, which points to
normalizing, or the same text in other pieces, which points to merging.
"""

import re
import string
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, combinations, islice, pairwise, product
from typing import NamedTuple

from .anatomy import Anatomy
from .candidates.protocol import Failure
from .classes import class_of, rarest_class
from .compare import Comparer, Mismatch
from .judge import Judge
from .unicode_version import comes_from_newer_unicode

MOST_PROBES = 12
MOST_RESPLITS = 300
LONGEST_TO_RESPLIT = 300
FAMILIAR = (string.ascii_lowercase, string.ascii_uppercase, string.digits, ".,-=*_/!")
NEWER_UNICODE = "characters from a newer Unicode version"


class Fault(NamedTuple):
    """Mismatches with the same fault make one entry in the report."""

    stage: str
    problem: str
    topic: str


def diagnose(mismatch: Mismatch, judge: Judge, comparer: Comparer | None = None) -> Fault:
    """With a comparer, the candidate is asked about a few more texts."""
    expected, actual = mismatch.expected, mismatch.actual
    if isinstance(actual, Failure):
        return Fault(mismatch.call, actual.problem, gist(actual))
    if isinstance(expected, str) or isinstance(actual, str):
        return Fault("decode", "differs", _topic_of_texts(str(expected), str(actual)))
    stage, topic = _parting(mismatch, expected, actual, judge, comparer)
    return Fault(stage, "differs", topic)


def gist(failure: Failure) -> str:
    """Return what stays the same in a failure's message from one input to the next."""
    if failure.problem in ("hangs", "garbles"):
        return ""
    if failure.problem == "dies":
        return failure.message.partition(":")[0]
    named = re.match(r"[\w.]+(?=:)", failure.message)
    return named[0] if named else re.split(r"[^A-Za-z ]", failure.message)[0].strip()[:24]


def _parting(
    mismatch: Mismatch,
    expected: list[int],
    actual: list[int],
    judge: Judge,
    comparer: Comparer | None,
) -> tuple[str, str]:
    anatomy, text = judge.anatomy, mismatch.text
    if None in judge.pieces(actual):
        return "merge", "ids that the vocabulary lacks"
    if comes_from_newer_unicode(mismatch, judge):
        return "split", NEWER_UNICODE
    for token, id_ in judge.tokenizer.special_tokens.items():
        if token in text and id_ in (*expected, *actual):
            return "split", "special tokens in the text"
        if id_ != anatomy.unknown_id and actual.count(id_) > expected.count(id_):
            return "normalize", "added special tokens"
    cuts_words = anatomy.splits_letters or anatomy.has_unicode_classes
    if not cuts_words and sorted(expected) == sorted(actual):  # some cut would mimic any tie
        return "merge", "ties between the same pieces"
    if (moved := _moved_cuts(anatomy, text, actual)) and _is_rule(anatomy, moved, text, comparer):
        return "split", rarest_class(text)
    if not moved:
        if anatomy.unknown_id in (*expected, *actual):  # which hides the text that it stands for
            unchanged = set(text) - {" "} <= set(anatomy.normalize(text))
            return ("merge", "unknown pieces") if unchanged else ("normalize", "characters")
        ours, theirs = (b"".join(map(anatomy.surface, ids)) for ids in (expected, actual))
        if ours != theirs:
            spacing = _squeezed(ours) == _squeezed(theirs)
            return "normalize", "spacing" if spacing else "characters"
    return "merge", "the choice of pieces"


def _topic_of_texts(expected: str, actual: str) -> str:
    if expected.count("\ufffd") != actual.count("\ufffd"):
        return "broken characters"
    ours, theirs = (text.encode(errors="surrogatepass") for text in (expected, actual))
    return "spacing" if _squeezed(ours) == _squeezed(theirs) else "characters"


def _squeezed(data: bytes) -> bytes:
    return b"".join(data.split())


def _cuts(anatomy: Anatomy, normalized: str) -> set[int]:
    return set(accumulate(map(len, anatomy.split(normalized)[:-1])))


def _ids_if_moved(anatomy: Anatomy, text: str, moved: set[int]) -> list[int] | None:
    """Return the ids with a cut made at each of these places that has none, and no other there."""
    normalized = anatomy.normalize(text)
    cuts = sorted({0, len(normalized)} | (_cuts(anatomy, normalized) ^ moved))
    with suppress(ValueError, KeyError):
        return anatomy.merge([normalized[start:end] for start, end in pairwise(cuts)])
    return None


def _moved_cuts(anatomy: Anatomy, text: str, actual: list[int]) -> set[int]:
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


def _is_rule(anatomy: Anatomy, moved: set[int], text: str, comparer: Comparer | None) -> bool:
    """Tell a splitter's cut from a merge that did not happen, which gives the same ids.

    A splitter sees only classes, so it would cut texts with other letters or digits alike.
    """
    normalized = anatomy.normalize(text)
    if _cuts(anatomy, normalized):
        return True  # merging sees one word at a time, so its faults shrink to one word
    votes = 0
    if comparer:
        for probe, if_cut in islice(_probes(anatomy, text, moved), MOST_PROBES):
            mismatch = comparer.one(probe, "encode")
            votes += -1 if mismatch is None else mismatch.actual == if_cut
    if votes:
        return votes > 0
    left, right = map(class_of, normalized[min(moved) - 1 : min(moved) + 1])
    return anatomy.splits_letters or left != right


def _probes(anatomy: Anatomy, text: str, moved: set[int]) -> Iterator[tuple[str, list[int]]]:
    """Yield like texts in which the same cuts would show, with the ids that they would give."""
    normalized = anatomy.normalize(text)
    cuts = _cuts(anatomy, normalized)
    place = min(moved) - (len(normalized) - len(text))  # a normalizer may have added a prefix
    beside = [at for at in (place - 1, place) if 0 <= at < len(text)]
    for index, at in product(range(max(map(len, FAMILIAR))), beside):
        others = next((group for group in FAMILIAR if text[at] in group), "")
        probe = text[:at] + others[index : index + 1] + text[at + 1 :]
        if len(probe) == len(text) and probe != text:
            if_cut = _ids_if_moved(anatomy, probe, moved)
            alike = _cuts(anatomy, anatomy.normalize(probe)) == cuts
            if if_cut and alike and if_cut != _ids_if_moved(anatomy, probe, set()):
                yield probe, if_cut
