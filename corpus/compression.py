"""Decompressing a file that may hold several streams, as `cat` and parallel compressors make them.

The libraries' own file objects are not used. Those for xz and bzip2 take a damaged stream after the
first for harmless junk, and end there with no error.
"""

import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from ..reference.fork_safety import NO_FORK
from . import formats, sizes
from .formats import Format

PIECE = 64 << 10
"""Bytes for one call. Few, since the unused ones are copied at the end of every stream."""
LARGEST_ZSTD_WINDOW = 31
"""In bits. `zstd --long=31` is usual for dumps, and the library's own limit would refuse those."""


class Decompressor(Protocol):
    """What bz2, lzma and zstd all offer for one stream."""

    @property
    def eof(self) -> bool: ...
    @property
    def needs_input(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, max_length: int) -> bytes: ...


class GzipDecompressor:
    def __init__(self) -> None:
        self._zlib = zlib.decompressobj(16 + zlib.MAX_WBITS)  # 16 asks for gzip's header
        self.eof, self.needs_input, self.unused_data = False, True, b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        out = self._zlib.decompress(self._zlib.unconsumed_tail + data, max_length)
        self.eof, self.unused_data = self._zlib.eof, self._zlib.unused_data
        self.needs_input = len(out) < max_length
        return out


def decompressed(blocks: Iterable[bytes], format: Format, name: str) -> Iterator[bytes]:
    """Yield blocks of `BLOCK` bytes, and a last one that is shorter."""
    new_stream, library_error = _library_for(format)
    padding = b"\0" if format in (formats.GZIP, formats.XZ) else b""  # which may follow a stream
    pieces = (b[at : at + PIECE] for b in blocks for at in range(0, len(b), PIECE))
    held: list[bytes] = []
    room, data = sizes.BLOCK, b""
    try:
        while data or (data := next(pieces, b"")):
            if not (data := data.lstrip(padding)):
                continue
            stream = new_stream()
            while not stream.eof:
                if stream.needs_input and not data and not (data := next(pieces, b"")):
                    raise EOFError("it ends in the middle of a stream")
                held.append(stream.decompress(data, room))
                room, data = room - len(held[-1]), b""
                if not room:
                    yield b"".join(held)
                    held, room = [], sizes.BLOCK
            data = stream.unused_data
    except (library_error, EOFError) as error:
        if getattr(error, "errno", None):  # the disk's error; those of bz2 have no number
            raise
        raise ValueError(f"{name} is a cut-off or damaged {format.name} file: {error}") from None
    yield b"".join(held)


def _library_for(format: Format) -> tuple[Callable[[], Decompressor], type[Exception]]:
    """Import it only now, since a Python may be built without any of these."""
    with NO_FORK:
        if format == formats.XZ:
            import lzma

            return lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ), lzma.LZMAError
        if format == formats.BZIP2:
            import bz2

            return bz2.BZ2Decompressor, OSError
        if format == formats.ZSTD:
            if sys.version_info >= (3, 14):
                from compression import zstd
            else:
                from backports import zstd

            options = {zstd.DecompressionParameter.window_log_max.value: LARGEST_ZSTD_WINDOW}
            return lambda: zstd.ZstdDecompressor(options=options), zstd.ZstdError
    return GzipDecompressor, zlib.error
