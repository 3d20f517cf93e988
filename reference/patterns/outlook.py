r"""What each instruction would lead to at one position, given what the text has in store.

An instruction's *score* is 0 if matching fails from there. Otherwise it counts how many ends the
preferred path then reaches: that of the atomic group it is in, of the group around that, and last
of the pattern. A choice takes its first branch if that scores at all. So an atomic group keeps its
first match even if the rest of the pattern fails, just as in backtracking.

In `(?>a|ab)c` on `abc`, the lone `a` scores 1, since it ends the group and `c` then fails. The
other branch would score 2, but is never asked. The group as a whole scores 1 less, which is 0.
"""

from graphlib import TopologicalSorter
from typing import NamedTuple

from .program import END, Op, Program

Step = tuple[int, Op, int, int]  # an instruction, after its place in the program


class Outlook(NamedTuple):
    scores: list[int]
    stops: list[int]
    """From each instruction, the `Op.CHAR` or `Op.END` that the preferred path comes to first."""


def evaluation_order(program: Program) -> list[Step]:
    """Return the instructions that read nothing, each after those that it leads to."""
    needs = {}
    for pc, (op, after, argument) in enumerate(program.code):
        if op in (Op.CHOICE, Op.LOOK, Op.LOOK_NOT):
            needs[pc] = [after, argument]
        elif op in (Op.JOIN, Op.COMMIT, Op.ATOMIC):
            needs[pc] = [argument if op is Op.ATOMIC else after]
    order = TopologicalSorter(needs).static_order()
    return [(pc, *program.code[pc]) for pc in order if pc in needs]


def outlook(order: list[Step], reading_scores: bytes) -> Outlook:
    """Work out the scores of all instructions from those of the ones that read a character."""
    scores, stops = list(reading_scores), list(range(len(reading_scores)))
    scores[END] = 1
    choice, join = Op.CHOICE, Op.JOIN  # looking these up would take most of the time
    for pc, op, after, argument in order:
        if op is choice:
            after = after if scores[after] else argument
            score = scores[after]
        elif op is join:
            score = scores[after]
        elif op is Op.ATOMIC:
            after, score = argument, max(scores[argument] - 1, 0)
        elif op is Op.COMMIT:
            score = scores[after] + 1
        else:
            score = scores[after] if bool(scores[argument]) == (op is Op.LOOK) else 0
        scores[pc], stops[pc] = score, stops[after]
    return Outlook(scores, stops)
