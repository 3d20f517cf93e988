r"""Parting a stream of text into records, without ever holding a long one whole.

A newline in the separator matches LF and CRLF. The line ends at a record's edges count as part of
the separator, and a record of nothing but blank lines is none.

>>> records = Records(iter(["a\r\nb\r\n--\r\n\r\n--\r\nc\n--"]), "\n--\n")
>>> [record for short in records for record in short.numbered()]
[(1, 'a\r\nb'), (6, 'c')]
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from . import sizes

LINE_ENDS = "\r\n"
BLANK = " \t\r\n"


class BadRecordError(ValueError):
    """Says what is wrong with one record. Its catcher knows the file and the line."""

    def __init__(self, cause: str, lines_in: int = 0) -> None:
        super().__init__(cause)
        self.lines_in = lines_in
        """How many lines after the record's first the fault lies."""


@dataclass(frozen=True)
class Short:
    """Records that follow each other, as they stand between their separators."""

    line: int
    raw: list[str]
    separator: str | None
    size: int

    def texts(self) -> list[str]:
        if self.separator is None:
            return self.raw
        return [text.strip(LINE_ENDS) for text in self.raw if text.lstrip(BLANK)]

    def numbered(self) -> list[tuple[int, str]]:
        """Return each text with the line that it starts on. Only errors need this."""
        if self.separator is None:
            return [(self.line, text) for text in self.raw]
        numbered, line = [], self.line
        for text in self.raw:
            if text.lstrip(BLANK):
                numbered.append((line + _leading_newlines(text), text.strip(LINE_ENDS)))
            line += text.count("\n") + self.separator.count("\n")
        return numbered


Long = Iterator[tuple[int, str]]
"""One record in blocks, each with the line that it starts on. If it is blank, there are none."""


class Records:
    """Without a separator, the whole text is one record, just as it is.

    Without `counts_lines`, all of that record's blocks are said to start on line 1.
    """

    def __init__(
        self, blocks: Iterator[str], separator: str | None, *, counts_lines: bool = True
    ) -> None:
        self._counts_lines = counts_lines or separator is not None
        self.line = 1
        """The line on which the text that is still to be given out starts."""
        self._blocks, self._held = blocks, ""
        self._separator = separator
        if separator is not None:
            # A CR before the first newline is left to be trimmed: a literal start is found faster.
            first, *others = map(re.escape, separator.replace("\r\n", "\n").split("\n"))
            pattern = "\r?\n".join([first, *others])
            self._pattern = re.compile(pattern if first else pattern.removeprefix("\r?"))
            self._blocks = chain(blocks, ["\n"])  # the final newline, if the file lacks it

    def __iter__(self) -> Iterator[Short | Long]:
        return self._whole() if self._separator is None else self._parted(self._separator)

    def _whole(self) -> Iterator[Short | Long]:
        for block in self._blocks:
            self._held += block
            if len(self._held) > sizes.BLOCK:
                yield map(self._numbered, chain([self._held], self._blocks))
                return
        yield Short(1, [self._held], None, len(self._held))

    def _parted(self, separator: str) -> Iterator[Short | Long]:
        while (block := next(self._blocks, None)) is not None or self._held:
            text = self._held + (block or "")
            raw = self._pattern.split(text)
            self._held = "" if block is None else raw.pop()
            if raw:
                yield Short(self.line, raw, separator, len(text))
                self.line += text.count("\n") - self._held.count("\n")
            if len(self._held) > sizes.BLOCK:
                rest = self._up_to_separator(separator)
                yield _trimmed(rest)
                for _ in rest:  # what is left of a bad record
                    pass

    def _up_to_separator(self, separator: str) -> Long:
        longest_match = 2 * len(separator)
        while not (match := self._pattern.search(self._held)):
            if (block := next(self._blocks, None)) is None:
                last, self._held = self._held, ""
                yield self._numbered(last)
                return
            yield self._numbered(self._held[:-longest_match])
            self._held = self._held[-longest_match:] + block
        yield self._numbered(self._held[: match.start()])
        self._held = self._held[match.end() :]
        self.line += separator.count("\n")

    def _numbered(self, text: str) -> tuple[int, str]:
        line = self.line
        if self._counts_lines:
            self.line += text.count("\n")
        return line, text


def _trimmed(record: Long) -> Long:
    """Do to a long record what `Short.texts` does. Blanks wait until text follows them."""
    waiting, waiting_line, started = "", 0, False
    for line, block in record:
        if not waiting:
            waiting_line = line
        waiting += block
        if not started:
            waiting_line += _leading_newlines(waiting)
            waiting = waiting.lstrip(LINE_ENDS)
            started = bool(block.lstrip(BLANK))
        if len(waiting) > sizes.LONGEST_UNCUT + sizes.BLOCK:
            started, ready = True, waiting
        else:
            ready = waiting.rstrip(LINE_ENDS) if started else ""
        if ready:
            yield waiting_line, ready
            waiting = waiting[len(ready) :]
            waiting_line = line + block.count("\n") - waiting.count("\n")


def _leading_newlines(text: str) -> int:
    return text.count("\n", 0, len(text) - len(text.lstrip(LINE_ENDS)))
