r"""From a tree to a program: Thompson's automaton, with the choices in order of preference.

Each instruction names the one that follows it. A pattern is compiled from its end, so that one is
always known.

>>> from .parse import parse
>>> program = compile_tree(parse("a+?b"))
>>> for at, (op, after, argument) in enumerate(program.code):
...     print(at, op.name, after, argument)
0 END 0 0
1 CHAR 0 0
2 CHOICE 1 4
3 JOIN 2 0
4 CHAR 3 1
>>> program.start, [chr(ranges[0].start) for ranges in program.sets]
(4, ['b', 'a'])
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from ..unicode.ranges import Ranges
from .limits import MAX_SIZE
from .support import check_support
from .tree import (
    Alternation,
    Atomic,
    Backreference,
    Chars,
    Concatenation,
    Group,
    LastMatchEnd,
    Look,
    Node,
    Repeat,
    can_be_empty,
    descendants,
)


class Op(IntEnum):
    END = 0  # the pattern has matched, or the body of a look-around
    CHAR = 1  # consume a character of the set `argument`
    CHAR_BEHIND = 2  # the same, reading backwards
    CHOICE = 3  # go on, and if that fails go to `argument`
    JOIN = 4  # paths meet here, so the outcome from here on is worth remembering
    LOOK = 5  # go on if the body at `argument` matches
    LOOK_NOT = 6  # go on if it does not
    ATOMIC = 7  # go on from the end of the first match of the body at `argument`
    COMMIT = 8  # the end of that body
    SAVE = 9  # note the position in the slot `argument`
    SAME_TEXT = 10  # consume the text between the slots `argument` and `argument + 1`
    LAST_MATCH_END = 11  # go on if the last match ended here


class Instruction(NamedTuple):
    op: Op
    after: int
    argument: int = 0


END = 0
"""Where every program has its `Op.END`."""


@dataclass(frozen=True)
class Program:
    code: tuple[Instruction, ...]
    start: int
    sets: tuple[Ranges, ...]
    slots: int
    """Two for each group that a back-reference names."""


def compile_tree(tree: Node) -> Program:
    check_support(tree)
    compiler = _Compiler(tree)
    start = compiler.emit(tree, END)
    return Program(tuple(compiler.code), start, tuple(compiler.sets), 2 * len(compiler.slots))


class _Compiler:
    def __init__(self, tree: Node) -> None:
        nodes = descendants(tree)
        named = sorted({node.number for node in nodes if isinstance(node, Backreference)})
        self.slots = {number: 2 * index for index, number in enumerate(named)}
        # With either of these, an outcome depends on more than the instruction and the position.
        self.has_joins = not named and LastMatchEnd() not in nodes
        self.code = [Instruction(Op.END, END)]
        self.sets: dict[Ranges, int] = {}
        self.size = 0

    def add(self, op: Op, after: int, argument: int = 0) -> int:
        self.code.append(Instruction(op, after, argument))
        return len(self.code) - 1

    def grow(self, size: int) -> None:
        self.size += size
        if self.size > MAX_SIZE:
            raise ValueError(f"the pattern has over {MAX_SIZE:,} parts, with repeats written out")

    def join(self, after: int) -> int:
        is_needed = self.has_joins and self.code[after].op not in (Op.JOIN, Op.END)
        return self.add(Op.JOIN, after) if is_needed else after

    def emit(self, node: Node, after: int, backwards: bool = False) -> int:
        """Add code that matches the node and goes on to `after`, and return where it starts."""
        self.grow(1)
        match node:
            case Chars(ranges):
                op = Op.CHAR_BEHIND if backwards else Op.CHAR
                return self.add(op, after, self.sets.setdefault(ranges, len(self.sets)))
            case Concatenation(items):
                for item in items if backwards else reversed(items):
                    after = self.emit(item, after, backwards)
                return after
            case Alternation(branches):
                after = self.join(after)
                start = self.emit(branches[-1], after, backwards)
                for branch in reversed(branches[:-1]):
                    start = self.add(Op.CHOICE, self.emit(branch, after, backwards), start)
                return start
            case Repeat():
                return self.emit_repeat(node, after, backwards)
            case Atomic(item):
                after = self.join(after)
                return self.add(Op.ATOMIC, after, self.emit(item, self.add(Op.COMMIT, after)))
            case Look(item, behind, negated):
                body = self.emit(item, END, backwards=behind)
                return self.add(Op.LOOK_NOT if negated else Op.LOOK, after, body)
            case Group(item, number) if number in self.slots:
                slot = self.slots[number]
                return self.add(Op.SAVE, self.emit(item, self.add(Op.SAVE, after, slot + 1)), slot)
            case Group(item):
                return self.emit(item, after, backwards)
            case Backreference(number):
                return self.add(Op.SAME_TEXT, after, self.slots[number])
        return self.add(Op.LAST_MATCH_END, after)

    def emit_repeat(self, node: Repeat, after: int, backwards: bool) -> int:
        def choice(again: int) -> tuple[Op, int, int]:
            return (Op.CHOICE, again, after) if node.greedy else (Op.CHOICE, after, again)

        copies = node.least
        if node.most is not None:  # `a{1,3}` is `a(?:a(?:a)?)?`
            start = after = self.join(after) if node.most > node.least else after
            for _ in range(node.most - node.least):
                start = self.add(*choice(self.emit(node.item, start, backwards)))
        else:
            loop = self.add(*choice(END))  # to be completed once the item has its code
            start = self.join(loop)
            again = self.emit(node.item, start, backwards)
            if can_be_empty(node.item):
                again = self.without_empty_match(again, loop_start=start)
            elif copies:  # the loop's own item serves as the last copy
                start, copies = again, copies - 1
            self.code[loop] = Instruction(*choice(again))
        for _ in range(copies):
            start = self.emit(node.item, start, backwards)
        return start

    def without_empty_match(self, item: int, loop_start: int) -> int:
        """Copy the code just added, so that a loop cannot go round without consuming anything.

        Whatever consumes a character leads back into the original. The rest of the copy fails.
        """
        original = self.code[loop_start + 1 :]
        self.grow(len(original))
        fails = self.emit(Chars(()), END)

        def moved(at: int) -> int:
            return END if at == END else fails + at - loop_start

        for op, after, argument in original:
            if op in (Op.CHAR, Op.CHAR_BEHIND, Op.ATOMIC, Op.SAME_TEXT):
                self.add(op, after, argument)
            else:
                self.add(op, moved(after), moved(argument) if op == Op.CHOICE else argument)
        return moved(item)
