"""How a split makes words of a pattern's matches and of the gaps between them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...patterns.automaton import EMPTY_MATCH, IN_MATCH, STARTS_PART, Automaton
from ...patterns.explore import explore
from ..segment import Span

BEHAVIORS = ("Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous")

_State = tuple[int, bool | None, int]  # the pattern's; whether the last part matched; a mark


class Behavior(NamedTuple):
    name: str
    invert: bool

    def describe(self) -> str:
        what = "stretch between the matches" if self.invert else "match"
        fate = {
            "Removed": "is dropped, and parts the words",
            "Isolated": "is a word by itself",
            "MergedWithPrevious": "ends a word",
            "MergedWithNext": "starts a word",
            "Contiguous": "is a word, together with any that touch it",
        }
        return f"Each {what} of the model's pattern {fate[self.name]}."

    def drops(self, matched: bool) -> bool:
        return self.name == "Removed" and matched != self.invert

    def joins(self, last_matched: bool | None, matched: bool) -> bool:
        """Whether a part goes on the word of the part before it. The first has None before it."""
        if last_matched is None:
            return False
        was_delimiter, is_delimiter = last_matched != self.invert, matched != self.invert
        match self.name:
            case "MergedWithPrevious":
                return is_delimiter and not was_delimiter
            case "MergedWithNext":
                return was_delimiter and not is_delimiter
        return self.name == "Contiguous" and was_delimiter == is_delimiter

    def words(self, matches: Iterable[Span], length: int) -> list[Span]:
        words: list[Span] = []
        last_matched = None
        for start, end, matched in _matches_and_gaps(matches, length):
            if self.joins(last_matched, matched):
                words[-1] = words[-1][0], end
            elif not self.drops(matched):
                words.append((start, end))
            last_matched = matched
        return [(start, end) for start, end in words if start < end]

    def applied_to(self, pattern: Automaton) -> Automaton | None:
        """Return an automaton whose matches are the words, unless it has too many states."""

        def step(state: int, last_matched: bool | None) -> _State:
            mark = pattern.marks[state]
            matched, starts = bool(mark & IN_MATCH), last_matched is None
            if mark & EMPTY_MATCH:
                starts, last_matched = not self.joins(last_matched, True), True
            if mark & STARTS_PART:
                starts |= not self.joins(last_matched, matched)
            return state, matched, STARTS_PART * starts | IN_MATCH * (not self.drops(matched))

        start: _State = 0, None, 0
        steps = {
            last: [step(state, last) for state in range(len(pattern.forward))]
            for last in (None, False, True)
        }
        # The first column is for the text's end, where no word starts.
        found = explore(
            start, lambda s: [start, *map(steps[s[1]].__getitem__, pattern.forward[s[0]][1:])]
        )
        if not found:
            return None
        covers = self.name != "Removed" or (self.invert and pattern.covers)
        marks = bytes(mark for _, _, mark in found[0])
        return Automaton(pattern.alphabet, pattern.backward, found[1], marks, covers)


def _matches_and_gaps(matches: Iterable[Span], length: int) -> Iterator[tuple[int, int, bool]]:
    done = 0
    for start, end in matches:
        if done < start:
            yield done, start, False
        yield start, end, True
        done = end
    if done < length:
        yield done, length, False
