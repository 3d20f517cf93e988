r"""Matching by backtracking: follow the preferred choice, and on failure return to the last one.

That alone can take exponential time, because it reaches the same instruction at the same position
again and again. So the outcome is remembered wherever paths meet, which makes the time linear in
the text. A program with a back-reference or `\G` has no such places, and relies on the limits.

>>> from .parse import parse
>>> from .program import compile_tree
>>> list(backtrack(compile_tree(parse("(a|aa)+b")), "a" * 50 + " aab"))
[(51, 54)]
>>> list(backtrack(compile_tree(parse(r"(.)\1+")), "bookkeeper"))
[(1, 3), (3, 5), (5, 7)]
"""

from collections.abc import Iterator

from ..unicode.ranges import contains
from .limits import TOO_MUCH_WORK, allowed_entries, allowed_steps
from .program import Op, Program

Slots = tuple[int, ...]

# Most attempts are over within so many steps, and would only fill the memory.
_STEPS_BEFORE_REMEMBERING = 256


def backtrack(program: Program, text: str) -> Iterator[tuple[int, int]]:
    search = _Search(program, text)
    start, last_end = 0, None
    while start <= len(text):
        end = search.attempt(start, last_end or 0)
        if end is not None and end != last_end:
            yield start, end
            last_end = end
        start = max(start + 1, end or 0)


class _Search:
    def __init__(self, program: Program, text: str) -> None:
        self.program, self.text = program, text
        self.steps_left = allowed_steps(len(program.code), len(text))
        self.room = allowed_entries(len(text))
        # What to return to: a choice, or with no slots a join whose outcome is still open.
        self.stack: list[tuple[int, int, Slots | None]] = []
        self.outcomes: dict[tuple[int, int], int | None] = {}

    def attempt(self, start: int, last_end: int) -> int | None:
        """Return the end of the match that starts here, if there is one."""
        self.last_end = last_end
        self.remembers_below = self.steps_left - _STEPS_BEFORE_REMEMBERING
        end, _ = self.run(self.program.start, start, (-1,) * self.program.slots)
        self.stack.clear()
        return end

    def run_body(self, pc: int, at: int, slots: Slots) -> tuple[int | None, Slots]:
        """Run a look-around or an atomic group, and drop the choices that it leaves."""
        height = len(self.stack)
        end, slots = self.run(pc, at, slots)
        for join, position, slots_then in self.stack[height:]:
            if slots_then is None:
                self.outcomes[join, position] = end
        del self.stack[height:]
        return end, slots

    def run(self, pc: int, at: int, slots: Slots) -> tuple[int | None, Slots]:
        text, sets, height = self.text, self.program.sets, len(self.stack)
        while True:
            self.steps_left -= 1
            if self.steps_left < 0:
                raise ValueError(TOO_MUCH_WORK)
            op, after, argument = self.program.code[pc]
            goes_on = True
            match op:
                case Op.CHAR:
                    goes_on = at < len(text) and contains(sets[argument], text[at])
                    at += 1
                case Op.CHOICE:
                    self.push(argument, at, slots)
                case Op.JOIN if (pc, at) in self.outcomes:
                    if (end := self.outcomes[pc, at]) is not None:
                        return end, slots
                    goes_on = False
                case Op.JOIN:
                    if self.steps_left < self.remembers_below:
                        self.push(pc, at, None)
                case Op.END | Op.COMMIT:
                    return at, slots
                case Op.CHAR_BEHIND:
                    at -= 1
                    goes_on = at >= 0 and contains(sets[argument], text[at])
                case Op.LOOK | Op.ATOMIC:
                    end, slots = self.run_body(argument, at, slots)
                    goes_on = end is not None
                    at = end if end is not None and op == Op.ATOMIC else at
                case Op.LOOK_NOT:
                    goes_on = self.run_body(argument, at, slots)[0] is None
                case Op.SAVE:
                    slots = (*slots[:argument], at, *slots[argument + 1 :])
                case Op.SAME_TEXT:
                    saved = text[slots[argument] : slots[argument + 1]]
                    self.steps_left -= len(saved)
                    goes_on = slots[argument] >= 0 and text.startswith(saved, at)
                    at += len(saved)
                case Op.LAST_MATCH_END:
                    goes_on = at == self.last_end
            if goes_on:
                pc = after
            elif choice := self.last_choice(height):
                pc, at, slots = choice
            else:
                return None, slots

    def push(self, pc: int, at: int, slots: Slots | None) -> None:
        if len(self.stack) + len(self.outcomes) >= self.room:
            raise ValueError(TOO_MUCH_WORK)
        self.stack.append((pc, at, slots))

    def last_choice(self, height: int) -> tuple[int, int, Slots] | None:
        while len(self.stack) > height:
            pc, at, slots = self.stack.pop()
            if slots is not None:
                return pc, at, slots
            self.outcomes[pc, at] = None
        return None
