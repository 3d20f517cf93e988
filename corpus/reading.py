"""Dividing one input into parts, with as little work as possible on the thread that does it.

Of a plain file it reads only enough to find where records end, and each part reads its own bytes.
A pipe, a compressed file and a file in another encoding can only be read from start to end.
"""

import codecs
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from typing import BinaryIO

from . import formats, sizes
from .compression import decompressed
from .documents import Documents, Parser, Part, Problem, Short
from .inputs import Input
from .mismatches import Note, check_head, check_name_of_plain, not_in_encoding
from .records import LongRecord, Parting, Separator
from .snapshot import changed
from .tables import open_table

# Bytes that are not in the encoding become bytes that are not UTF-8, so only their record is lost.
codecs.register_error(__name__, lambda error: ("\udcff", error.end))


class Reader:
    """Reads one input, or one portion of it."""

    def __init__(self, source: Input, parser: Parser) -> None:
        self._source, self._parser, self._options = source, parser, parser.options
        self._reached = self._reported = source.start
        self._notes: list[Note] = []

    def news(self) -> tuple[int, list[Note]]:
        """Return the bytes of input that were passed since the last call, and any warnings."""
        news = self._reached - self._reported, self._notes
        self._reported, self._notes = self._reached, []
        return news

    def parts(self) -> Iterator[Part]:
        source = self._source
        if source.format in formats.TABLES:
            with open_table(source, self._parser) as table:
                self._notes += table.notes
                yield from table.parts(self._reach)
        elif source.path is None and sys.stdin is None:
            raise ValueError("standard input is closed; name the input files")
        else:
            with source.path.open("rb") if source.path else nullcontext(sys.stdin.buffer) as file:
                yield from self._parts_of_text(file)
        self._reach(source.stop)

    def _reach(self, offset: int) -> None:
        stop = offset if self._source.size is None else self._source.stop
        self._reached = max(self._reached, min(offset, stop))

    def _parts_of_text(self, file: BinaryIO) -> Iterator[Part]:
        source, separator = self._source, self._parser.separator
        if separator and can_be_divided(source, self._parser) and source.stop > 2 * sizes.BLOCK:
            start = source.start or self._judge(file.read(sizes.HEAD), is_plain=True)
            yield from self._divided(file, separator, start)
            return
        try:
            blocks = self._text_blocks(file)
        except formats.NotTextError as error:
            if not source.may_be_skipped:
                raise
            problem = Problem(0, str(error).removeprefix(f"{source.name} is "))
            yield Short(lambda: [Documents([], [], [problem], 0)], 0)
            return
        if separator:
            yield from self._parted(Parting(chain(blocks, [self._final_newline]), separator))
            return
        head, rest = _head_of(blocks, sizes.BLOCK + 1)
        yield self._parser.short(head) if len(head) <= sizes.BLOCK else LongRecord(rest)

    # ---- From start to end

    def _text_blocks(self, file: BinaryIO) -> Iterator[bytes]:
        """Return the text as UTF-8, with its line ends as they are and no byte-order mark."""
        source = self._source
        blocks = self._raw_blocks(file, source.start)
        if source.start:
            return blocks
        head, blocks = _head_of(blocks, formats.SIGNATURE_BYTES)
        if (format := formats.format_of(head)) in formats.COMPRESSED:
            blocks = decompressed(blocks, format, source.name)
        head, blocks = _head_of(blocks, sizes.HEAD)
        self._judge(head[: sizes.HEAD], is_plain=format not in formats.COMPRESSED)
        if not self._options.is_utf8:
            blocks = self._as_utf8(blocks)
        return _head_of(blocks, len(codecs.BOM_UTF8), to_drop=codecs.BOM_UTF8)[1]

    def _raw_blocks(self, file: BinaryIO, at: int) -> Iterator[bytes]:
        stop = sys.maxsize if self._source.size is None else self._source.stop
        if self._source.size is not None:
            file.seek(at)
        while at < stop:
            if not (block := file.read(min(sizes.BLOCK, stop - at))):
                if self._source.size is None:
                    return
                raise changed(self._source.name, "shrank")
            self._reach(at := at + len(block))
            if at == stop:
                block += self._rest_of_line(file)
            yield block

    def _as_utf8(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(self._options.encoding)(__name__)
        try:
            for block in blocks:
                yield decoder.decode(block).encode(errors="surrogatepass")
            yield decoder.decode(b"", final=True).encode(errors="surrogatepass")
        except UnicodeError as error:  # what a codec raises past the handler
            raise not_in_encoding(self._source.name, self._options, error) from None

    def _parted(self, parting: Parting) -> Iterator[Part]:
        for part in parting:
            yield part if isinstance(part, LongRecord) else self._parser.short(part)

    def _judge(self, head: bytes, *, is_plain: bool) -> int:
        """Check the input by its start, and return the length of a UTF-8 byte-order mark there."""
        name, format = self._source.name, formats.format_of(head)
        if format in formats.TABLES:
            how = "comes through a pipe" if is_plain else "is compressed as a whole"
            raise ValueError(f"{name} is {format.name}, and {how}; save it as a plain file first")
        if format != formats.TEXT:
            raise formats.packed(name)
        self._notes += check_head(name, head, self._options)
        if is_plain:
            self._notes += check_name_of_plain(name)
        return len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0

    # ---- By seeking

    def _divided(self, file: BinaryIO, separator: Separator, start: int) -> Iterator[Part]:
        stop = self._source.stop
        while stop - start > 2 * sizes.BLOCK:
            if end := separator.end_after(file, start + sizes.BLOCK, stop):
                self._reach(end)
                yield Short(partial(self._read, start, end, b""), end - start)
                start = end
                continue
            # A long record is near, so read on until one part has been given out.
            blocks = chain(self._raw_blocks(file, start), [self._final_newline])
            parting = Parting(blocks, separator)
            yield (part := next(self._parted(parting)))
            if isinstance(part, LongRecord):
                part.finish()
            start += parting.given
        if start < stop:
            self._reach(stop)
            after = self._rest_of_line(file) + self._final_newline
            yield Short(partial(self._read, start, stop, after), stop - start)

    def _read(self, start: int, end: int, after: bytes) -> list[Documents]:
        """Run on any thread, with a file object of its own."""
        assert self._source.path
        with self._source.path.open("rb") as file:
            file.seek(start)
            block = file.read(end - start)
        if len(block) < end - start:
            raise changed(self._source.name, "shrank")
        return [self._parser.parse(block + after)]

    @property
    def _final_newline(self) -> bytes:
        """Ends the file's last line, in case it has no newline. Earlier portions need none."""
        return b"\n" if self._source.end is None else b""

    def _rest_of_line(self, file: BinaryIO) -> bytes:
        """Return what finishes the last line, if that was half written when the run started."""
        source, separator = self._source, self._options.record_separator
        if separator != "\n" or source.end is not None or not can_be_divided(source, self._parser):
            return b""
        file.seek(source.stop - 1)
        return file.readline(sizes.BLOCK)[1:]


def can_be_divided(source: Input, parser: Parser) -> bool:
    """Whether the file's own bytes show where its records end."""
    is_plain = source.size is not None and source.format == formats.TEXT
    return is_plain and parser.options.is_utf8 and parser.separator is not None


def _head_of(
    blocks: Iterator[bytes], size: int, to_drop: bytes = b""
) -> tuple[bytes, Iterator[bytes]]:
    """Return at least `size` bytes, if there are that many, and all the blocks once more."""
    first, length = [], 0
    while length < size and (block := next(blocks, None)) is not None:
        first.append(block)
        length += len(block)
    head = b"".join(first)
    if to_drop and head.startswith(to_drop):
        first = [head := head.removeprefix(to_drop)]
    return head, chain(first, blocks)
