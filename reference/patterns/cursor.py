"""A position in a pattern that is being parsed, with the flags in force there."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ..unicode.ranges import Ranges
from .char_sets import any_case
from .limits import MAX_DEPTH, MAX_RANGES


class Cursor:
    def __init__(self, source: str, *, oniguruma: bool) -> None:
        self.source = source
        self.oniguruma = oniguruma
        self.at = 0
        self.flags = frozenset("m" if oniguruma else "")
        self._depth = self._ranges = 0

    def peek(self, length: int = 1) -> str:
        return self.source[self.at : self.at + length]

    def take(self, expected: str) -> bool:
        """Pass over these characters, if they come next."""
        found = self.source.startswith(expected, self.at)
        self.at += found * len(expected)
        return found

    def take_form(self, form: str) -> re.Match[str] | None:
        """The same for a small pattern, such as that of a count."""
        if found := re.compile(form, re.DOTALL).match(self.source, self.at):
            self.at = found.end()
        return found

    def take_any(self) -> str:
        if not (character := self.peek()):
            raise self.error("ends too early")
        self.at += 1
        return character

    def skip_comments(self) -> None:
        """Under the flag `x`, whitespace and `# …` are comments too."""
        if "x" in self.flags:
            self.take_form(r"(?:\(\?#(?:[^\\)]|\\.)*\)|[ \t\r\n]|#[^\n]*)*")
        elif self.peek(3) == "(?#":
            self.take_form(r"(?:\(\?#(?:[^\\)]|\\.)*\))*")

    def cased(self, ranges: Ranges) -> Ranges:
        return any_case(ranges) if "i" in self.flags else ranges

    def counted(self, ranges: Ranges) -> Ranges:
        """A short name can stand for hundreds of ranges, so the length alone bounds no work."""
        self._ranges += len(ranges)
        if self._ranges > MAX_RANGES:
            raise self.error(f"has over {MAX_RANGES:,} ranges of characters in its classes")
        return ranges

    @property
    def line_ends(self) -> str:
        return "\r\n" if "R" in self.flags else "\n"

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self.error(f"is nested more than {MAX_DEPTH} deep")
        yield
        self._depth -= 1

    def error(self, fault: str) -> ValueError:
        return ValueError(f"the pattern {fault} (at character {self.at})")
