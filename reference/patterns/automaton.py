r"""Matching in two passes of table look-ups, with no backtracking. This is known as a bimachine.

Backtracking is slow because it makes a choice before it knows what the text holds. So the first
pass reads the text backwards. Its state at a position says which instructions would lead to a
match from there. The second pass reads those states forwards, and never makes a wrong choice.

Take `a+b|a`. On the `a` of `aab`, the first pass says that `a+b` will succeed. On the `a` of `aac`
it says that only the last branch will.

>>> from .determinize import determinize
>>> from .parse import parse
>>> from .program import compile_tree
>>> automaton = determinize(compile_tree(parse("a+b|a")))
>>> automaton.look_ahead("aabaac")
[4, 4, 3, 2, 2, 1, 0]
>>> list(automaton.matches("aabaac"))
[(0, 3), (3, 4), (4, 5)]
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ..fork_safety import lazy
from .alphabet import Alphabet

# A text falls into parts: matches, and the gaps between them. A position's mark has these bits:
STARTS_PART = 1  # a match or a gap starts here
IN_MATCH = 2  # the character here is in a match
EMPTY_MATCH = 4  # a match of no characters comes just before it


@dataclass(frozen=True)
class Automaton:
    alphabet: Alphabet
    backward: list[bytes]
    """For each state, the next one by a character's class. It starts from 0 at the text's end."""
    forward: list[bytes]
    """For each state, the next one by the first pass's state. It starts from 0 too."""
    marks: bytes
    """The mark that each forward state gives its position."""
    covers: bool
    """Whether every character of every text is in a match."""

    @lazy
    def followers(self) -> list[set[int]]:
        """For the backward state at a position, those that can be at the next position."""
        followers: list[set[int]] = [set() for _ in self.backward]
        for later, row in enumerate(self.backward):
            for earlier in row:
                followers[earlier].add(later)
        return followers

    @lazy
    def arrivals(self) -> list[set[int]]:
        """For the backward state at a position, the forward states that can come to it."""
        arrivals = [{0} for _ in self.backward]
        unvisited = [(0, ahead) for ahead in range(len(self.backward))]
        while unvisited:
            state, ahead = unvisited.pop()
            state = self.forward[state][ahead]
            for follower in self.followers[ahead]:
                if state not in arrivals[follower]:
                    arrivals[follower].add(state)
                    unvisited.append((state, follower))
        return arrivals

    def look_ahead(self, text: str) -> list[int]:
        """Return the backward state at each position, with the text's end."""
        table, state = self.backward, 0
        states = [state := table[state][class_] for class_ in self.alphabet.spell(text)[::-1]]
        return [*reversed(states), 0]

    def mark(self, text: str) -> bytes:
        """Return the mark of each position, with the text's end."""
        table, state = self.forward, 0
        states = bytes([state := table[state][ahead] for ahead in self.look_ahead(text)])
        return states.translate(self.marks.ljust(256))

    def matches(self, text: str) -> Iterator[tuple[int, int]]:
        marks = self.mark(text)
        cuts = [at for at, mark in enumerate(marks) if mark & STARTS_PART]
        for start, end in zip(cuts, [*cuts[1:], len(text)], strict=False):
            if marks[start] & EMPTY_MATCH:
                yield start, start
            if marks[start] & IN_MATCH:
                yield start, end
