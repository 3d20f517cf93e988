r"""Parting a stream of UTF-8 into blocks of whole records, without ever holding a long one whole.

A newline in the separator matches LF and CRLF. The line ends at a record's edges count as part of
the separator, and a record of nothing but blank lines is none.

>>> Separator("\n--\n").records(b"a\r\nb\r\n--\r\n\r\n--\r\nc\n--\n")
[(0, b'a\r\nb'), (5, b'c')]
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO

import numpy as np

from ..reference.bulk import Bytes
from . import sizes

LINE_ENDS = b"\r\n"
BLANK = b" \t\r\n"
FIRST_LOOK = 8192
"""Bytes in which a separator is usually found."""
MATCHES_TRIED = 64


class BadRecordError(ValueError):
    """Says what is wrong with one record. Its catcher knows the file and the line."""

    def __init__(self, cause: str, lines_in: int = 0) -> None:
        super().__init__(cause)
        self.lines_in = lines_in
        """How many lines after the record's first the fault lies."""


class Separator:
    def __init__(self, text: str) -> None:
        self.bytes = text.replace("\r\n", "\n").encode(errors="surrogatepass")
        # A CR before the first newline is left to be trimmed: a literal start is found faster.
        first, *others = map(re.escape, self.bytes.split(b"\n"))
        pattern = b"\r?\n".join([first, *others])
        self.pattern = re.compile(pattern if first else pattern.removeprefix(b"\r?"))
        self.longest_match = len(self.bytes) + self.bytes.count(b"\n", 1)

    def records(self, block: Bytes) -> list[tuple[int, bytes]]:
        """Return each record of a block, after the number of newlines before it."""
        records, line, newlines = [], 0, self.bytes.count(b"\n")
        for raw in self.pattern.split(bytes(block)):
            if raw.lstrip(BLANK):
                records.append((line + _leading_newlines(raw), raw.strip(LINE_ENDS)))
            line += raw.count(b"\n") + newlines
        return records

    def sure_end(self, text: bytes, start: int = 0) -> int | None:
        """Return the end of a match that is a separator whatever stands before `start`.

        Not every match is: if `--` parts `a---b`, the second match overlaps the first.
        """
        for match in islice(self.pattern.finditer(text, start), MATCHES_TRIED):
            if match.start() - start >= self.longest_match - 1:
                return match.end()
            start = match.end()
        return None

    def end_after(self, file: BinaryIO, start: int, stop: int) -> int | None:
        """Find the end of a record in up to a block of the file, without reading from its start."""
        for size in FIRST_LOOK, 8 * FIRST_LOOK, sizes.BLOCK:
            file.seek(start)
            if end := self.sure_end(file.read(min(size, sizes.BLOCK, stop - start))):
                return start + end
        return None

    def late_end(self, text: bytes) -> int:
        """Return where one of the last records ends, or 0. The text starts with a record."""
        for size in FIRST_LOOK, 8 * FIRST_LOOK:
            if size < len(text) and (end := self.sure_end(text, len(text) - size)):
                return end
        last = deque(self.pattern.finditer(text), maxlen=1)
        return last[0].end() if last else 0


class LongRecord:
    """Gives its bytes a block at a time, once."""

    is_document = True
    """Whether they are its document just as they are, like a whole file or a table's cell."""

    def __init__(self, blocks: Iterable[Bytes], lines: int = 0) -> None:
        self._blocks = iter(blocks)
        self.first_line = 0
        """The newlines before its text, known once that has started."""
        self.lines = lines
        """The newlines that it takes up with its separator, known after `finish`."""

    def __iter__(self) -> Iterator[Bytes]:
        return self._blocks

    def finish(self) -> None:
        """Pass over what is left, as of a bad record."""


class Parting:
    """Gives blocks of whole records, and long records one by one."""

    def __init__(self, blocks: Iterable[bytes], separator: Separator) -> None:
        self._blocks = iter(blocks)
        self._separator, self._held = separator, b""
        self.given = 0
        """The bytes that have been given out, with their separators."""

    def __iter__(self) -> Iterator[Bytes | LongRecord]:
        for block in self._blocks:
            self._held += block
            if len(self._held) <= sizes.BLOCK:
                continue
            if end := self._separator.late_end(self._held):
                yield self._take(end)
            if len(self._held) > sizes.BLOCK:
                yield (record := _SeparatedRecord(self._up_to_separator()))
                record.finish()
        if self._held:
            yield self._take(len(self._held))

    def _take(self, size: int) -> memoryview:
        taken, self._held = memoryview(self._held)[:size], self._held[size:]
        self.given += size
        return taken

    def _up_to_separator(self) -> Iterator[tuple[bytes, int]]:
        """Yield each block with the newlines that it takes up."""
        while not (match := self._separator.pattern.search(self._held)):
            block = next(self._blocks, None)
            kept = 0 if block is None else self._separator.longest_match
            taken = self._take(max(len(self._held) - kept, 0))
            self._held += block or b""
            yield bytes(taken), newlines_in(taken)
            if block is None:
                return
        taken = self._take(match.end())
        yield bytes(taken[: match.start()]), newlines_in(taken)


class _SeparatedRecord(LongRecord):
    """If it is blank, it gives no bytes."""

    is_document = False

    def __init__(self, raw: Iterator[tuple[bytes, int]]) -> None:
        self._raw = self._counted(raw)
        super().__init__(self._trimmed())

    def finish(self) -> None:
        deque(self._raw, maxlen=0)

    def _counted(self, raw: Iterator[tuple[bytes, int]]) -> Iterator[bytes]:
        for block, newlines in raw:
            self.lines += newlines
            yield block

    def _trimmed(self) -> Iterator[bytes]:
        """Do what `Separator.records` does to a short record. Blanks wait until text follows."""
        waiting, started = b"", False
        for block in self._raw:
            waiting += block
            if not started:
                self.first_line += _leading_newlines(waiting)
                waiting = waiting.lstrip(LINE_ENDS)
                started = bool(block.lstrip(BLANK))
            if len(waiting) > sizes.LONGEST_UNCUT + sizes.BLOCK:
                started, ready = True, waiting
            else:
                ready = waiting.rstrip(LINE_ENDS) if started else b""
            if ready:
                yield ready
                waiting = waiting[len(ready) :]


class LengthLimit:
    """Tells when UTF-8 that only grows has passed `LONGEST_UNCUT` characters."""

    def __init__(self) -> None:
        self._counted = self._characters = 0

    def is_passed_by(self, text: bytes | bytearray) -> bool:
        while len(text) > sizes.LONGEST_UNCUT and self._counted < len(text):
            block = np.frombuffer(text[self._counted : self._counted + sizes.BLOCK], np.uint8)
            self._characters += int(np.count_nonzero(block & 0xC0 != 0x80))
            self._counted += len(block)
        return max(self._characters, len(text) // 4) > sizes.LONGEST_UNCUT


def newlines_in(text: Bytes) -> int:
    """numpy is many times as quick as `bytes.count`, and lets other threads run meanwhile."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def _leading_newlines(text: bytes) -> int:
    return text.count(b"\n", 0, len(text) - len(text.lstrip(LINE_ENDS)))
