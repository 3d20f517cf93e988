"""Finding the flag under which the reference would agree with the candidate."""

from contextlib import suppress
from dataclasses import replace

from ..differences import differences_in
from ..judge import Judge
from ..mismatch import Mismatch
from ..witness import Witness


def explaining_flag(witness: Witness, judge: Judge) -> str | None:
    """Return an option of `Judge` that, if it were switched, would give this very difference."""
    mismatch = witness.mismatch
    if mismatch.problem != "differs" or mismatch.call == "spans":
        return None
    # `corrected` is last, since the model must be read again for it.
    flags = (*judge.flags, "corrected") if mismatch.call == "encode" else ("corrected",)
    return next((flag for flag in flags if explains(flag, witness, judge)), None)


def explains(flag: str, witness: Witness, judge: Judge) -> bool:
    mismatch = witness.mismatch
    with suppress(ValueError, KeyError):
        other = replace(mismatch, actual=_result_if_switched(flag, mismatch, judge))
        return other.actual != other.expected and (
            other.actual == mismatch.actual
            or witness.key in (Witness(other, each).key for each in differences_in(other, judge))
        )
    return False


def _result_if_switched(flag: str, mismatch: Mismatch, judge: Judge) -> list[int] | str:
    case = mismatch.case
    if flag != "corrected":
        return judge.tokenizer.encode(mismatch.text, **judge.flags | {flag: not judge.flags[flag]})
    if mismatch.call == "encode":
        return judge.with_corrected_switched.encode(mismatch.text, **judge.flags)
    return judge.with_corrected_switched.decode(
        judge.ids(case) or () if isinstance(case, str) else case
    )
