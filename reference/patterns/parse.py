r"""From a pattern's text to its tree, by recursive descent.

The notation is that of fancy-regex 0.19, which tiktoken and `tokenizers` run on. With `oniguruma`
it is that engine's imitation of Oniguruma, as `tokenizers` sets it up for older files.

>>> [type(branch).__name__ for branch in parse("a|b?|cd").branches]
['Chars', 'Repeat', 'Concatenation']
>>> parse("(a|b")
Traceback (most recent call last):
ValueError: the pattern has a ( that is not closed (at character 4)
"""

import re

from ..unicode.ranges import complement
from . import anchors
from .brackets import read_class
from .char_sets import ANY, of, word_set
from .cursor import Cursor
from .escapes import read_escape
from .limits import MAX_LENGTH
from .quantifiers import read_quantifiers
from .tree import (
    Atomic,
    Backreference,
    Chars,
    Group,
    LastMatchEnd,
    Look,
    Node,
    alternation,
    concatenation,
)

_CRLF = concatenation(Chars(of("\r")), Chars(of("\n")))
_FIXED_ESCAPES = {
    "A": anchors.TEXT_START,
    "z": anchors.TEXT_END,
    "G": LastMatchEnd(),
    "N": Chars(complement(of("\n"))),
    "O": Chars(ANY),
    "R": Atomic(alternation(_CRLF, Chars(of("\n\v\f\r\x85\u2028\u2029")))),
}
_LOOKS = {"?=": (False, False), "?!": (False, True), "?<=": (True, False), "?<!": (True, True)}


def parse(source: str, *, oniguruma: bool = False) -> Node:
    if len(source) > MAX_LENGTH:
        raise ValueError(f"the pattern is longer than {MAX_LENGTH:,} characters")
    parser = _Parser(source, oniguruma=oniguruma)
    tree = parser.read_alternation()
    if parser.peek():
        raise parser.error("has a ) that closes nothing")
    return tree


class _Parser(Cursor):
    def __init__(self, source: str, *, oniguruma: bool) -> None:
        super().__init__(source, oniguruma=oniguruma)
        self.line_starts_at_end = not oniguruma
        self.groups_opened = 0
        self.closed_groups: dict[str, int] = {}  # by number and by name

    def read_alternation(self) -> Node:
        branches = [self.read_concatenation()]
        while self.take("|"):
            branches.append(self.read_concatenation())
        return alternation(*branches)

    def read_concatenation(self) -> Node:
        items = []
        self.skip_comments()
        while self.peek() not in ("", "|", ")"):
            items.append(read_quantifiers(self, self.read_atom()))
            self.skip_comments()
        return concatenation(*(item for item in items if item != concatenation()))

    def read_atom(self) -> Node:
        match character := self.take_any():
            case "(":
                with self.nested():
                    return self.read_group()
            case "[":
                return Chars(read_class(self))
            case "\\":
                return self.read_after_backslash()
            case ".":
                return Chars(ANY if "s" in self.flags else complement(of(self.line_ends)))
            case "^" if "m" in self.flags:
                return anchors.line_start(self.line_ends, at_end=self.line_starts_at_end)
            case "$" if "m" in self.flags:
                return anchors.line_end(self.line_ends)
            case "^" | "$":
                return anchors.TEXT_START if character == "^" else anchors.TEXT_END
            case "?" | "*" | "+":
                raise self.error(f"has a {character} with nothing to repeat")
        return Chars(self.cased(of(character)))

    def read_group(self) -> Node:
        self.skip_comments()
        for opening, (behind, negated) in _LOOKS.items():
            if self.take(opening):
                return self.read_look(behind, negated)
        if self.take("?>"):
            return Atomic(self.read_to_close())
        if self.peek() not in "?*":
            return self.read_capture(name="")
        if flags := self.take_form(r"\?([imsxRUu]*)(?:-([imsxRU]+))?(:|(?<!\?)\))"):
            return self.read_with_flags(flags[1], flags[2] or "", is_scoped=flags[3] == ":")
        if name := self.take_form(r"\?P?<(\w+)>|\?'(\w+)'"):
            return self.read_capture(name[1] or name[2])
        if name := self.take_form(r"\?P=(\w+)\)"):
            return self.backreference(name[1])
        raise self.error(f"has the group {'(' + self.peek(3)!r}, which is not supported")

    def read_to_close(self) -> Node:
        node = self.read_alternation()
        if not self.take(")"):
            raise self.error("has a ( that is not closed")
        return node

    def read_look(self, behind: bool, negated: bool) -> Node:
        """The oracle drops Oniguruma's rule for `^` within all but a plain look-ahead."""
        outer = self.line_starts_at_end
        self.line_starts_at_end |= behind or negated
        look = Look(self.read_to_close(), behind, negated)
        self.line_starts_at_end = outer
        return look

    def read_capture(self, name: str) -> Node:
        self.groups_opened = number = self.groups_opened + 1
        group = Group(self.read_to_close(), number)
        self.closed_groups[name] = self.closed_groups[str(number)] = number
        return group

    def read_with_flags(self, on: str, off: str, *, is_scoped: bool) -> Node:
        """As in the oracle, only the end of a `(?…:…)` undoes a `(?i)`. No other `)` does."""
        outer = self.flags
        self.flags = outer.union(on).difference(off)
        if not is_scoped:
            return concatenation()
        node = self.read_to_close()
        self.flags = outer
        return node

    def read_after_backslash(self) -> Node:
        if self.peek() in _FIXED_ESCAPES:
            return _FIXED_ESCAPES[self.take_any()]
        if self.take("Z"):
            return anchors.before_last_newlines(self.line_ends)
        if name := self.take_form(r"([0-9]+)|k<(-?\w+)>|k'(-?\w+)'"):
            return self.backreference(name[1] or name[2] or name[3])
        if self.peek() in (("b", "B") if self.oniguruma else ("b", "B", "<", ">")):
            return self.read_word_anchor()
        found = read_escape(self, in_class=False)
        return Chars(self.cased(of(found)) if isinstance(found, str) else found)

    def read_word_anchor(self) -> Node:
        name = {"b": "boundary", "B": "no boundary", "<": "start", ">": "end"}[self.take_any()]
        if name == "boundary" and not self.oniguruma:
            self.skip_comments()
            side = self.take_form(r"\{((?:start|end)(?:-half)?)\}")
            name = side[1] if side else name
        return anchors.word_anchor(name, word_set(oniguruma=self.oniguruma, in_class=False))

    def backreference(self, name: str) -> Node:
        if "i" in self.flags:
            raise self.error("has a back-reference that ignores case, which is not supported")
        counts_back = re.fullmatch("-[0-9]{1,5}", name)
        key = str(self.groups_opened + 1 + int(name)) if counts_back else name
        if (number := self.closed_groups.get(key)) is None:
            raise self.error(f"refers to the group {name[:40]}, which does not end before it")
        return Backreference(number)
