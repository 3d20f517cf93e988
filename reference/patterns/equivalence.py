r"""Whether two automata find the same matches in every text, however their patterns are spelled.

Both are run side by side, on all texts at once: there are only so many pairs of states to visit.

>>> from .pattern import Pattern
>>> def same(first, second):
...     return are_equivalent(Pattern(first).automaton, Pattern(second).automaton)
>>> same(r"\s+(?!\S)|\s+", r"\s++$|\s+(?!\S)|\s"), same("a|ab", "ab|a")
(True, False)
"""

from collections.abc import Callable, Iterable

from .automaton import STARTS_PART, Automaton

Pair = tuple[int, int]  # a class or a state of each of two runs
Position = tuple[Pair, Pair]  # the forward states that come to it, and the backward states there


def are_equivalent(one: Automaton, two: Automaton) -> bool:
    _, classes = one.alphabet.refined_by(two.alphabet)

    def steps_back(later: Pair) -> set[Pair]:
        return {(one.backward[later[0]][a], two.backward[later[1]][b]) for a, b in classes}

    followers = followers_up_to([(0, 0)], steps_back)
    text_starts = [((0, 0), ahead) for ahead in followers]
    return marks_agree(one, two, text_starts, lambda _, ahead: followers[ahead])


def followers_up_to(
    last: Iterable[Pair], steps_back: Callable[[Pair], Iterable[Pair]]
) -> dict[Pair, set[Pair]]:
    """For the backward states at any position before the last, return those at the next one."""
    followers: dict[Pair, set[Pair]] = {pair: set() for pair in last}
    found = list(followers)
    for later in found:
        for earlier in steps_back(later):
            if earlier not in followers:
                found.append(earlier)
            followers.setdefault(earlier, set()).add(later)
    return followers


def marks_agree(
    one: Automaton,
    two: Automaton,
    first: Iterable[Position],
    followers: Callable[[Pair, Pair], Iterable[Pair]],
) -> bool:
    """Go on from the first positions in every way. `followers` gets the states of the last one."""
    seen = set(first)
    unvisited = list(seen)
    while unvisited:
        states, ahead = unvisited.pop()
        states = one.forward[states[0]][ahead[0]], two.forward[states[1]][ahead[1]]
        marks = one.marks[states[0]], two.marks[states[1]]
        if marks[0] != marks[1] and marks[0] | marks[1] != STARTS_PART:  # a gap is a gap
            return False
        new = {(states, follower) for follower in followers(states, ahead)} - seen
        seen |= new
        unvisited += new
    return True
