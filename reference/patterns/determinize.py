r"""Building the two tables of an automaton from a program, by listing the states that can occur.

A backward state holds the score (see outlook.py) of each instruction that reads the character at
its position. The scores are the bytes of one integer, so that a mask picks those of a class. A
forward state holds the instruction that the current match has come to.

A look-behind of one character costs little: both states also hold which of the look-behinds' sets
their character is in. That is its *kind*.

>>> from .parse import parse
>>> from .program import compile_tree
>>> automaton = determinize(compile_tree(parse(r"\s+(?!\S)|\s+")))
>>> len(automaton.backward), len(automaton.forward)
(4, 6)
>>> determinize(compile_tree(parse(r"(.)\1"))) is None
True
"""

from collections.abc import Iterable
from functools import cache

from .alphabet import Alphabet
from .automaton import EMPTY_MATCH, IN_MATCH, STARTS_PART, Automaton
from .explore import MAX_STATES, explore
from .outlook import Outlook, evaluation_order, outlook
from .program import END, Op, Program

_MAX_INSTRUCTIONS = 512  # more would rarely fit, and take long to find that out
_MAX_KINDS = 8

Backward = tuple[int, int | None]  # the scores, and a kind, which the text's end lacks
Forward = tuple[int | None, int, int]  # the instruction, which a gap lacks; a kind; a mark

_TEXT_END: Backward = (0, None)
_TEXT_START: Forward = (None, 0, 0)


def determinize(program: Program) -> Automaton | None:
    """Return None for a program that needs backtracking, or too many states."""
    if len(program.code) > _MAX_INSTRUCTIONS or any(
        op in (Op.SAME_TEXT, Op.LAST_MATCH_END) or (op == Op.CHAR_BEHIND and after != END)
        for op, after, _ in program.code
    ):
        return None
    alphabet, memberships = Alphabet.of_sets(program.sets)
    if len(memberships) > MAX_STATES:
        return None
    return _Builder(program, alphabet, memberships).build()


class _Builder:
    def __init__(self, program: Program, alphabet: Alphabet, memberships: list[int]) -> None:
        self.program, self.alphabet = program, alphabet
        self.afters = [after for _, after, _ in program.code]
        self.order = evaluation_order(program)
        self.classes = [
            (self.mask(Op.CHAR, sets, 0xFF), self.mask(Op.CHAR_BEHIND, sets, 1))
            for sets in memberships
        ]
        self.kinds = {0} | {kind for _, kind in self.classes}  # 0 serves for the text's start
        self.outlook = cache(self._outlook)

    def mask(self, wanted: Op, sets: int, score: int) -> int:
        """Give the score to each such instruction that accepts a character in these sets."""
        code = self.program.code
        return _packed([score * (op is wanted and sets >> index & 1) for op, _, index in code])

    def _outlook(self, scores: int, kind_before: int) -> Outlook:
        return outlook(self.order, (scores | kind_before).to_bytes(len(self.afters), "little"))

    def build(self) -> Automaton | None:
        if len(self.kinds) > _MAX_KINDS or not (backward := explore(_TEXT_END, self.steps_back)):
            return None
        views = {
            kind_before: [(self.outlook(s, kind_before), kind or 0) for s, kind in backward[0]]
            for kind_before in self.kinds
        }

        def steps_forward(state: Forward) -> list[Forward]:
            return [self.step_forward(state[0], view, kind) for view, kind in views[state[1]]]

        if not (forward := explore(_TEXT_START, steps_forward)):
            return None
        first_steps = (steps_forward((None, kind, 0))[1:] for kind in self.kinds)
        covers = all(mark & IN_MATCH for steps in first_steps for _, _, mark in steps)
        marks = bytes(mark for _, _, mark in forward[0])
        return Automaton(self.alphabet, backward[1], forward[1], marks, covers)

    def steps_back(self, state: Backward) -> list[Backward]:
        """Return the state one character earlier, for each class of that character."""
        passed_on = {
            kind: _packed(map(self.outlook(state[0], kind).scores.__getitem__, self.afters))
            for kind in self.kinds
        }
        return [(passed_on[kind] & mask, kind) for mask, kind in self.classes]

    def step_forward(self, pc: int | None, view: Outlook, kind: int) -> Forward:
        """Return the state after the next character, which has this outlook and this kind."""
        (scores, stops), start = view, self.program.start
        if pc is not None and not scores[pc]:  # no text leads here, so any state will do
            return _TEXT_START
        if pc is not None and stops[pc] != END:
            return self.afters[stops[pc]], kind, IN_MATCH
        if scores[start] and stops[start] != END:
            return self.afters[stops[start]], kind, STARTS_PART | IN_MATCH
        if pc is not None:  # right after a match, an empty one does not count
            return None, kind, STARTS_PART
        return None, kind, STARTS_PART | EMPTY_MATCH if scores[start] else 0


def _packed(scores: Iterable[int]) -> int:
    return int.from_bytes(bytes(scores), "little")
