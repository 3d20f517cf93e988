r"""A regular expression of a model.

>>> list(Pattern(r"\p{L}+|\p{N}{1,3}").matches("año 2025"))
[(0, 3), (4, 7), (7, 8)]

Matches are listed as Rust lists them, which differs from Python where a pattern matches nothing at
all. That does not count right after another match, and the search goes on one character later.

>>> list(Pattern("a*").matches("baab"))
[(0, 0), (1, 3), (4, 4)]
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

import regex

from ..fork_safety import lazy
from ..unicode.ranges import Ranges
from .automaton import Automaton
from .backtrack import backtrack
from .determinize import determinize
from .parse import parse
from .program import Program, compile_tree

Syntax = Literal["fancy_regex", "oniguruma", "regex"]


@dataclass(frozen=True)
class Pattern:
    """It is compiled when it is first needed, so a well-known one may never be."""

    source: str
    syntax: Syntax = "fancy_regex"
    """`fancy_regex` is tiktoken's, and `oniguruma` that of most tokenizer.json files. Both have
    Unicode 16. `regex` leaves all to the installed package of that name, as two sources do."""

    @classmethod
    def literal(cls, text: str) -> Self:
        return cls(re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text))

    @classmethod
    def one_of(cls, ranges: Ranges) -> Self:
        members = "".join(rf"\x{{{run[0]:X}}}-\x{{{run[-1]:X}}}" for run in ranges)
        return cls(f"[{members}]")

    def __reduce__(self) -> tuple[type[Self], tuple[str, Syntax]]:
        return type(self), (self.source, self.syntax)

    def check(self) -> None:
        """Raise ValueError now if the pattern is malformed, too large or not supported."""
        _ = self.program

    @lazy
    def program(self) -> Program | None:
        if self.syntax == "regex":
            return None
        return compile_tree(parse(self.source, oniguruma=self.syntax == "oniguruma"))

    @lazy
    def automaton(self) -> Automaton | None:
        return determinize(self.program) if self.program else None

    @lazy
    def by_regex(self) -> regex.Pattern[str]:
        return regex.compile(self.source)

    def matches(self, text: str) -> Iterable[tuple[int, int]]:
        """Give the start and the end of each match."""
        if self.automaton:
            return self.automaton.matches(text)
        if self.program:
            return backtrack(self.program, text)
        return (match.span() for match in self.by_regex.finditer(text))
