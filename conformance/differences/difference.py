"""One place at which two results part, and the way in which they do."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from ..classes import class_of
from ..unicode_version import recent_characters


class Hunk(NamedTuple):
    """The items from `start` to `end` of the reference's result are other items in the other."""

    start: int
    end: int
    their_start: int
    their_end: int

    def up_to(self, later: "Hunk") -> "Hunk":
        return Hunk(self.start, later.end, self.their_start, later.their_end)


class Patch(NamedTuple):
    """What turns the reference's result into one that has just one difference."""

    start: int
    end: int
    new: Sequence[Any]

    def apply(self, expected: Any) -> Any:
        return expected[: self.start] + self.new + expected[self.end :]


@dataclass(frozen=True, kw_only=True)
class Difference:
    way: str
    """What the candidate does, in words for the report: it "drops", or it "has more pieces"."""
    traits: frozenset[Hashable]
    """Descriptions that fit it, such as "drops" with a class. Any one of them may be the fault."""
    exact: Hashable
    """What stays the same for as long as only the text around it changes."""
    around: Hashable = None
    """The classes of the characters on both sides."""
    inside: bool = False
    """Whether characters change away from both ends of the text."""
    subject: str = ""
    """The characters that it is about."""
    patch: Patch = Patch(0, 0, ())  # noqa: RUF009  # a tuple

    @property
    def sort(self) -> Hashable:
        """Differences of one sort probably have one cause."""
        return self.way, self.traits, self.around, self.inside

    @property
    def look(self) -> Hashable:
        """Stricter than `sort`. Differences with one look are taken to have one cause, untried."""
        return self.way, self.exact, self.around, self.inside


def neighbours(before: str, after: str) -> Hashable:
    """Return the class of the character on each side of a difference, and whether it is recent.

    Without the latter, a difference between Unicode versions could hide a true fault.
    """
    return tuple(c and (class_of(c), bool(recent_characters(c))) for c in (before[-1:], after[:1]))


def common_ends(ours: Sequence[Any], theirs: Sequence[Any]) -> tuple[int, int]:
    """Return how many items agree at the start, and how many others at the end."""
    most = min(len(ours), len(theirs))
    start = next((n for n in range(most) if ours[n] != theirs[n]), most)
    return start, next((n for n in range(most - start) if ours[~n] != theirs[~n]), most - start)


def hunks(ours: Sequence[Any], theirs: Sequence[Any]) -> list[Hunk]:
    start, end = common_ends(ours, theirs)
    ours, theirs = (side[start : len(side) - end] for side in (ours, theirs))
    # Where items repeat, difflib's longest match is slow to find, and is often a chance one.
    repeats = len(ours) > 4 * len(set(ours))
    found = only_gaps(ours, theirs) if repeats else None
    if found is None:
        steps = SequenceMatcher(None, ours, theirs).get_opcodes()
        found = [Hunk(*places) for tag, *places in steps if tag != "equal"]
        if len({tag for tag, *_ in steps} - {"equal"}) > 1:
            found = only_gaps(ours, theirs) or found
    return [Hunk(*(start + place for place in hunk)) for hunk in found]


def only_gaps(ours: Sequence[Any], theirs: Sequence[Any]) -> list[Hunk] | None:
    """If one side is the other less some stretches, return those.

    >>> only_gaps("a-b", "ab"), only_gaps("ab", "ba")
    ([Hunk(start=1, end=2, their_start=1, their_end=1)], None)
    """
    if len(ours) < len(theirs):
        swapped = only_gaps(theirs, ours)
        return swapped and [Hunk(*hunk[2:], *hunk[:2]) for hunk in swapped]
    gaps, done = [], 0
    for at, item in enumerate(theirs):
        try:
            found = ours.index(item, done)
        except ValueError:
            return None
        gaps.append(Hunk(done, found, at, at))
        done = found + 1
    gaps.append(Hunk(done, len(ours), len(theirs), len(theirs)))
    return [gap for gap in gaps if gap.start < gap.end]
