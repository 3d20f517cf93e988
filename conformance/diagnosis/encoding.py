"""Naming the stage at which `encode` goes wrong, from its ids alone.

Ids that spell another text point to normalizing. The same text in other pieces points to splitting
or to merging, and cuts.py tells which.
"""

import unicodedata
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import cast

from ..classes import rarest_class
from ..differences import differences_in
from ..differences.edits import CHANGES, EDITS
from ..differences.ids import (
    MISSES_TOKEN,
    NO_SUCH_ID,
    OTHER_PIECES,
    READS_TOKEN,
    REPEATS,
    TOKEN_WAYS,
    UNKNOWN_WAYS,
)
from ..differences.template import MISPLACES, TEMPLATE_WAYS
from ..judge import Judge
from ..unicode_version import comes_from_newer_unicode
from ..witness import Trials, Witness
from .cuts import in_words, is_rule, moved_cuts
from .fault import NEWER_UNICODE, Fault, of_edit
from .flags import explains

LONG = 16
"""A shrunk text that is longer has met a limit on length."""
HABITS: dict[str, list[Callable[[str], str]]] = {
    "applies a Unicode normalization": [
        partial(unicodedata.normalize, "NFC"),
        partial(unicodedata.normalize, "NFD"),
        partial(unicodedata.normalize, "NFKC"),
        partial(unicodedata.normalize, "NFKD"),
    ],
    "lowers the case": [str.lower, str.casefold],
}
"""Each changes characters of many classes, and is still one fault."""


def of_ids(witness: Witness, judge: Judge, trials: Trials | None) -> Fault:
    text, way, anatomy = witness.mismatch.text, witness.difference.way, judge.anatomy
    if way in TEMPLATE_WAYS:
        how = f"{way} {'them' if way == MISPLACES else 'a token'}"
        return Fault("template", "differs", "added special tokens", how)
    if way == NO_SUCH_ID:
        return Fault("merge", "differs", "ids that the vocabulary lacks")
    if way == REPEATS:
        return Fault("merge", "differs", "the number of pieces", way)
    before, after = judge.template
    expected, actual = (
        cast(list[int], ids)[len(before) : len(ids) - len(after)]
        for ids in (witness.mismatch.expected, witness.isolated)
    )
    spelled = [id_ for id_, piece in anatomy.added_tokens.items() if piece in text]
    # A token that the model also has as a piece gets the same id whether it is read or not, so
    # the difference shows only beside it.
    if (way in UNKNOWN_WAYS and anatomy.unknown_id in spelled) or (
        way not in TOKEN_WAYS and spelled and explains("parse_special", witness, judge)
    ):
        way = MISSES_TOKEN if judge.parse_special else READS_TOKEN
    # A text such as `</S>` spells a token only once it is changed, and the change is the fault.
    if way == READS_TOKEN and not spelled and (habit := _habit(witness, judge)):
        return habit
    if way in TOKEN_WAYS or set(spelled) & set(actual) - {anatomy.unknown_id}:
        name = "special" if judge.tokenizer.special_ids & {*spelled, *actual} else "added"
        how = way if way in TOKEN_WAYS else "treats the text beside one otherwise"
        return Fault("split", "differs", f"{name} tokens in the text", how)
    if comes_from_newer_unicode(text, actual, anatomy):
        return Fault("split", "differs", NEWER_UNICODE)
    if way != OTHER_PIECES and (habit := _habit(witness, judge)):
        return habit

    limit = " in a long text" * (len(text) > LONG)
    is_tie = sorted(expected) == sorted(actual)
    cuts_words = anatomy.splits_letters or anatomy.has_unicode_classes
    # Where nothing cuts words, some cut would still mimic any tie.
    moved = moved_cuts(anatomy, text, actual) if cuts_words or not is_tie else set()
    if moved and is_rule(anatomy, moved, text, _is_alone(witness, judge), trials):
        return Fault("split", "differs", rarest_class(text), in_words(anatomy, moved, text) + limit)
    if not moved and (stage := anatomy.last_to_change(text)):
        how = f"departs from the normalizer {stage}"
        return Fault("normalize", "differs", "characters", how)
    if way in UNKNOWN_WAYS:
        return Fault("merge", "differs", "unknown pieces", way + limit)
    if way in EDITS and not moved:
        fault = of_edit("normalize", witness, trials)
        by_itself = witness.difference.subject.isspace() and not any(map(str.isspace, text))
        return fault._replace(how=fault.how + ", where the text has none" * by_itself + limit)
    subject = witness.difference.subject
    if is_tie or (len(set(subject.strip())) <= 1 and any(a == b for a, b in pairwise(text))):
        return Fault("merge", "differs", "ties between the same pieces")
    return Fault("merge", "differs", "the choice of pieces", _by_count(expected, actual) + limit)


def _habit(witness: Witness, judge: Judge) -> Fault | None:
    fitting = (how for how, changes in HABITS.items() if _is_habit(witness, changes, judge))
    return next((Fault("normalize", "differs", "characters", how) for how in fitting), None)


def _is_habit(witness: Witness, changes: list[Callable[[str], str]], judge: Judge) -> bool:
    text = witness.mismatch.text
    if witness.difference.way == CHANGES:
        old, new = cast(tuple[str, str], witness.difference.exact)
        if any(change(old) != old and new.startswith(change(old)) for change in changes):
            return True
    changed = {change(text) for change in changes} - {text}
    return any(judge.ids(each) in (witness.isolated, witness.mismatch.actual) for each in changed)


def _is_alone(witness: Witness, judge: Judge) -> bool:
    ways = [difference.way for difference in differences_in(witness.mismatch, judge)]
    return sum(way not in TEMPLATE_WAYS for way in ways) == 1


def _by_count(expected: list[int], actual: list[int]) -> str:
    more = len(actual) - len(expected)
    return f"has {'more' if more > 0 else 'fewer' if more else 'other'} pieces"
