r"""Making a table of states from a rule for the next state.

>>> explore(1, lambda n: [2 * n % 7])
([1, 2, 4], [b'\x01', b'\x02', b'\x00'])
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import count
from typing import TypeVar

MAX_STATES = 256  # a state is a byte

State = TypeVar("State", bound=Hashable)


def explore(
    start: State, successors: Callable[[State], Iterable[State]]
) -> tuple[list[State], list[bytes]] | None:
    """Return the states that can be reached and the table between them, or None if too many."""
    numbers = defaultdict(count(1).__next__, {start: 0})  # a new state gets the next number
    states, table = [start], []
    for state in states:
        row = [numbers[successor] for successor in successors(state)]
        if len(numbers) > MAX_STATES:
            return None
        table.append(bytes(row))
        states[:] = numbers
    return states, table
