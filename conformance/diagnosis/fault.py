"""What the report calls a fault."""

from typing import NamedTuple

from ..classes import rarest_class
from ..witness import Trials, Witness

NEWER_UNICODE = "characters from a newer Unicode version"


class Fault(NamedTuple):
    """Shrunk inputs with the same fault make one finding."""

    stage: str
    problem: str
    topic: str
    how: str = ""
    """What the candidate does. It tells apart the faults of one topic."""


def of_edit(stage: str, witness: Witness, trials: Trials | None) -> Fault:
    """Name characters that are dropped, added or changed by their class, and by where they are."""
    difference = witness.difference
    spacing = difference.subject.isspace()
    how = f"{difference.way} {rarest_class(difference.subject)}"
    if trials and not trials.shows_inside(witness):
        how = f"{difference.way} whitespace" if spacing else how
        how += " at an end"
    return Fault(stage, "differs", "spacing" if spacing else "characters", how)
