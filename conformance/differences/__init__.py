"""Taking a mismatch apart into its differences, since one input can show several faults."""

from typing import Any

from ..candidates.protocol import Failure
from ..judge import Judge
from ..mismatch import Mismatch
from .difference import Difference
from .edits import between_texts
from .failures import of_failure
from .ids import between_ids
from .spans import between_spans

__all__ = ["Difference", "differences_in"]


def differences_in(mismatch: Mismatch, judge: Judge) -> list[Difference]:
    """Return at least one, in the text's order, but only the first of those that look alike."""
    expected: Any = mismatch.expected
    actual: Any = mismatch.actual
    if isinstance(actual, Failure):
        return [of_failure(actual, mismatch.case)]
    if mismatch.call == "encode":
        found = between_ids(mismatch.text, expected, actual, judge)
    elif mismatch.call == "decode":
        found = between_texts(expected, actual, judge.anatomy.added_tokens.values())
    else:
        found = between_spans(mismatch.text, expected, actual)
    by_look: dict[object, Difference] = {}
    for difference in found:
        by_look.setdefault(difference.look, difference)
    return list(by_look.values())
