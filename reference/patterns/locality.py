r"""Where a pattern's matches do not depend on distant text, so that a text may be cut there.

Two neighbours, `a` and `b`, shield the two sides from each other if in every text the marks up to
`a` are the same as if the text ended there, and those from `b` on are the same as if it started at
`a`. The automaton has few states, so all texts can be checked, as in equivalence.py.

>>> from .pattern import Pattern
>>> locality = Locality(Pattern(r"\d{1,3}|\s+(?!\S)|\w+").automaton)
>>> [bool(locality.marks_between(*pair)) for pair in ("a ", "12", " a")]
[True, False, False]
"""

from functools import cache

from .automaton import Automaton
from .equivalence import Pair, followers_up_to, marks_agree


class Locality:
    def __init__(self, automaton: Automaton) -> None:
        self._automaton = automaton
        self._by_classes = cache(self._marks_between)

    def marks_between(self, a: str, b: str) -> set[Pair]:
        """Return the pairs of marks that `a` and `b` can have, or none unless they shield."""
        class_of = self._automaton.alphabet.class_of
        return self._by_classes(class_of(ord(a)), class_of(ord(b)))

    def _marks_between(self, a: int, b: int) -> set[Pair]:
        automaton = self._automaton
        backward, forward, marks = automaton.backward, automaton.forward, automaton.marks
        aheads = {(backward[row[b]][a], row[b]) for row in backward}  # at `a` and at `b`
        # After `a`: the forward state, the one in a text that starts at `a`, and what lies ahead.
        between = {
            (forward[state][at_a], forward[0][at_a], at_b)
            for at_a, at_b in aheads
            for state in automaton.arrivals[at_a]
        }
        as_if_at_end = {(at_a, backward[0][a]) for at_a, _ in aheads}
        if not (self._agree_before(as_if_at_end) and self._agree_after(between)):
            return set()
        return {(marks[state], marks[forward[state][at_b]]) for state, _, at_b in between}

    def _agree_before(self, last: set[Pair]) -> bool:
        """Two runs can differ only from where their backward states do."""
        automaton = self._automaton

        def steps_back(later: Pair) -> set[Pair]:
            rows = automaton.backward[later[0]], automaton.backward[later[1]]
            return {(one, two) for one, two in zip(*rows, strict=True) if one != two}

        followers = followers_up_to(last, steps_back)
        first = [
            ((state, state), ahead)
            for ahead in followers
            for state in automaton.arrivals[ahead[0]] & automaton.arrivals[ahead[1]]
        ]
        return marks_agree(automaton, automaton, first, lambda _, ahead: followers[ahead])

    def _agree_after(self, between: set[tuple[int, int, int]]) -> bool:
        """Two runs can differ only until their forward states are the same."""
        automaton = self._automaton

        def followers(states: Pair, ahead: Pair) -> list[Pair]:
            return [(s, s) for s in automaton.followers[ahead[0]] if states[0] != states[1]]

        first = [((one, two), (ahead, ahead)) for one, two, ahead in between]
        return marks_agree(automaton, automaton, first, followers)
