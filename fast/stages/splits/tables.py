"""A compiled pattern as tables: csrc/patterns/."""

from itertools import accumulate, chain
from typing import Any

from ....reference.patterns import Pattern
from ....reference.patterns.automaton import Automaton
from ....reference.patterns.program import Program
from ...core import uint32s


def pattern_tables(pattern: Pattern) -> dict[str, Any]:
    """It must not be one that is left to `regex`."""
    assert pattern.program
    automaton = pattern.automaton
    return automaton_tables(automaton) if automaton else _program_tables(pattern.program)


def automaton_tables(automaton: Automaton) -> dict[str, Any]:
    return {
        "run_starts": uint32s(automaton.alphabet.starts),
        "run_classes": bytes(automaton.alphabet.classes),
        "class_count": len(automaton.backward[0]),
        "backward": b"".join(automaton.backward),
        "forward": b"".join(automaton.forward),
        "marks": automaton.marks,
    }


def _program_tables(program: Program) -> dict[str, Any]:
    runs = chain.from_iterable(program.sets)
    return {
        "code": uint32s(chain.from_iterable(program.code)),
        "start": program.start,
        "slot_count": program.slots,
        "set_ends": uint32s(accumulate(2 * len(ranges) for ranges in program.sets)),
        "set_bounds": uint32s(bound for run in runs for bound in (run.start, run.stop)),
    }
