"""Reading one input as blocks of text."""

import codecs
import gzip
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import IO

from . import sizes
from .inputs import Input
from .options import Options

GZIP_MAGIC = b"\x1f\x8b\x08"

UNDECODABLE = "\udcff"
"""Stands for bytes that are not in the encoding, so that only their own record is lost."""

codecs.register_error(__name__, lambda error: (UNDECODABLE, error.end))

Advance = Callable[[int], None]
"""Is told how many more bytes of input were read."""


def read_blocks(source: Input, options: Options, advance: Advance) -> Iterator[str]:
    """Yield the text, with its line ends as they are and without a byte-order mark."""
    encoding = "utf-8" if options.is_utf8 else options.encoding
    decoder = codecs.getincrementaldecoder(encoding)(__name__)
    mark = "\ufeff" if source.start == 0 else ""
    try:
        for data in _read_bytes(source, advance):
            if text := decoder.decode(data):
                if mark and options.by_line and "\n" not in text and "\r" in text.strip("\r"):
                    raise ValueError(f"{source.name} ends its lines with CR alone; save it with LF")
                yield text.removeprefix(mark)
                mark = ""
        yield decoder.decode(b"", final=True)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{source.name} is a cut-off or damaged gzip file: {error}") from None
    except UnicodeError as error:  # what a codec raises past the handler
        raise ValueError(f"{source.name} is not {encoding}: {error}") from None


def lines_before_undecodable(source: Input, options: Options) -> int:
    lines = 0
    for block in read_blocks(source, options, lambda _: None):
        good, found, _ = block.partition(UNDECODABLE)
        lines += good.count("\n")
        if found:
            break
    return lines


def _read_bytes(source: Input, advance: Advance) -> Iterator[bytes]:
    with source.path.open("rb") if source.path else nullcontext(sys.stdin.buffer) as file:
        if source.start:
            file.seek(source.start)
        raw = _Raw(file, None if source.end is None else source.end - source.start, advance)
        is_gzip = source.start == 0 and raw.peek(len(GZIP_MAGIC)) == GZIP_MAGIC
        stream = gzip.GzipFile(fileobj=raw, mode="rb") if is_gzip else raw  # type: ignore[call-overload]
        while data := stream.read(sizes.BLOCK):
            yield data


class _Raw:
    """Up to `length` bytes of a file. Its start can be seen ahead, even if it is a pipe."""

    def __init__(self, file: IO[bytes], length: int | None, advance: Advance) -> None:
        self._file, self._advance = file, advance
        self._left = sys.maxsize if length is None else length
        self._seen = b""

    def peek(self, size: int) -> bytes:
        self._seen = self.read(size)
        return self._seen

    def read(self, size: int) -> bytes:
        seen, self._seen = self._seen[:size], self._seen[size:]
        data = self._file.read(min(size - len(seen), self._left))
        self._left -= len(data)
        self._advance(len(data))
        return seen + data
