r"""Making one automaton of two splits that run in turn, so that the text is read only once.

The second split sees each word of the first as a whole text. So its backward state at a position
depends on where that word ends, which the first split's forward state decides, and that is not yet
known when the text is read backwards. The joint backward state therefore holds an answer for each
forward state that the first split can be in. The forward pass then picks the right one.

>>> from ....reference.patterns import Pattern
>>> from ....reference.pipeline.pre_tokenizers import Split
>>> pairs, runs = Split(Pattern(r"\d\d")), Split(Pattern(r"\w+"), "Removed", invert=True)
>>> list(compose(pairs.automaton, runs.automaton).matches("a123 b"))
[(0, 1), (1, 3), (3, 4), (5, 6)]
"""

from ....reference.patterns.automaton import IN_MATCH, STARTS_PART, Automaton
from ....reference.patterns.explore import MAX_STATES, explore

_Backward = tuple[int, bytes]  # the first's state; the second's, for each of the first's `options`
_Forward = tuple[int, int, int]  # the state of each, and a mark

_TEXT_START: _Forward = (0, 0, 0)


def compose(first: Automaton, second: Automaton) -> Automaton | None:
    """The matches of all three are words. Return None if there are too many states."""
    alphabet, classes = first.alphabet.refined_by(second.alphabet)
    if len(classes) > MAX_STATES:
        return None
    # For each backward state of the first: the forward states that its position can have in a word.
    options = [
        sorted({s for s in (first.forward[a][ahead] for a in before) if first.marks[s] & IN_MATCH})
        for ahead, before in enumerate(first.arrivals)
    ]

    def answers_of(state: _Backward) -> dict[int, int]:
        return dict(zip(options[state[0]], state[1], strict=True))

    def steps_back(later: _Backward) -> list[_Backward]:
        # Where the first starts another part, the second's text ends, and its state is 0.
        going_on = {s: a for s, a in answers_of(later).items() if first.marks[s] == IN_MATCH}
        rows = [second.backward[going_on.get(row[later[0]], 0)] for row in first.forward]
        aheads = first.backward[later[0]]
        return [(aheads[a], bytes(rows[s][b] for s in options[aheads[a]])) for a, b in classes]

    if not (backward := explore((0, b""), steps_back)):
        return None
    columns = [(state[0], answers_of(state)) for state in backward[0]]

    def step_forward(state: _Forward, ahead: int, answers: dict[int, int]) -> _Forward:
        one = first.forward[state[0]][ahead]
        starts = first.marks[one] & STARTS_PART
        if state[0] not in first.arrivals[ahead]:  # no text leads here, so any state will do
            return _TEXT_START
        if one not in answers:
            return one, 0, starts
        before = 0 if starts else state[1]
        if before not in second.arrivals[answers[one]]:
            return _TEXT_START
        two = second.forward[before][answers[one]]
        return one, two, starts | second.marks[two]

    forward = explore(_TEXT_START, lambda state: [step_forward(state, *c) for c in columns])
    if not forward:
        return None
    marks = bytes(mark for _, _, mark in forward[0])
    return Automaton(alphabet, backward[1], forward[1], marks, first.covers and second.covers)
