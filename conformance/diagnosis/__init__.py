"""Naming the fault that a shrunk input shows, and the stage at which it most likely lies."""

from ..candidates.protocol import Failure
from ..classes import classes_in, rarest_class
from ..differences.edits import ADDED_TOKENS, EDITS
from ..differences.failures import name_of, own_words
from ..judge import Judge
from ..witness import Trials, Witness
from .encoding import of_ids
from .fault import NEWER_UNICODE, Fault, of_edit

__all__ = ["NEWER_UNICODE", "Fault", "diagnose"]

OTHER_UNITS = {
    "characters": "counts characters",
    "utf-8": "counts the bytes of UTF-8",
    "utf-16": "counts the units of UTF-16",
}


def diagnose(witness: Witness, judge: Judge, trials: Trials | None = None) -> Fault:
    """With `trials`, the candidate is asked about a few more inputs."""
    mismatch = witness.mismatch
    if isinstance(failure := mismatch.actual, Failure):
        own = own_words(failure, mismatch.case)
        words = (" " if " ".join(own) in failure.message else " … ").join(own)
        # Ids stand for no text of the user's, so decoding is told apart by its messages alone.
        where = "" if mismatch.call == "decode" else f"fails on {classes_in(mismatch.text)}"
        how = ", ".join(filter(None, [where, words and f'says "{words} …"']))
        return Fault(mismatch.call, failure.problem, name_of(failure), how)
    if mismatch.call == "encode":
        return of_ids(witness, judge, trials)
    if mismatch.call == "decode":
        return _of_decoding(witness, judge, trials)
    return _of_spans(witness, judge)


def _of_decoding(witness: Witness, judge: Judge, trials: Trials | None) -> Fault:
    mismatch, difference, anatomy = witness.mismatch, witness.difference, judge.anatomy
    if difference.way not in EDITS:
        return Fault("decode", "differs", "broken characters", difference.way)
    if isinstance(mismatch.case, str):  # the template is in every text's ids, and so tells nothing
        ids = set(judge.ids(mismatch.case) or ()).difference(*judge.template)
    else:
        ids = set(mismatch.case)
    ours, theirs = ("".join(str(side).split()) for side in (mismatch.expected, mismatch.actual))
    if anatomy.unknown_id in ids and ours != theirs:
        return Fault("decode", "differs", "unknown pieces")
    tokens = ids & anatomy.added_tokens.keys() - {anatomy.unknown_id}
    if tokens or (difference.way, ADDED_TOKENS) in difference.traits:
        beside = " spaces beside" * difference.subject.isspace()
        return Fault(
            "decode", "differs", "special tokens", f"{difference.way}{beside} special tokens"
        )
    return of_edit("decode", witness, trials)


def _of_spans(witness: Witness, judge: Judge) -> Fault:
    text, difference = witness.mismatch.text, witness.difference
    if not text.isascii():
        for unit, how in OTHER_UNITS.items():
            if judge.spans(text, unit)[difference.patch.start :][:1] == difference.patch.new[:1]:
                return Fault("spans", "differs", "characters beyond ASCII", how)
    if difference.exact is None:
        return Fault("spans", "differs", "their number", difference.way)
    if "empty" in difference.way:
        return Fault("spans", "differs", "what the tokenizer adds", difference.way)
    topic = rarest_class(text) if text.isascii() else "characters beyond ASCII"
    return Fault("spans", "differs", "whitespace" if text.isspace() else topic, difference.way)
