"""Telling an input's format from its first bytes."""

import re
from typing import NamedTuple


class Format(NamedTuple):
    name: str
    threads_fed: int = 0
    """About how many encoding threads one reader can keep busy. 0: they can read for themselves."""


TEXT = Format("text")
GZIP, ZSTD, XZ, BZIP2 = Format("gzip", 1), Format("zstd", 4), Format("xz", 1), Format("bzip2", 1)
PARQUET, ARROW = Format("Parquet", 4), Format("Arrow", 8)
ARCHIVE = Format("packed")

COMPRESSED = (GZIP, ZSTD, XZ, BZIP2)
TABLES = (PARQUET, ARROW)

# Each is long enough that no text starts with it, even one about the gene PAR1.
SIGNATURES = {
    GZIP: rb"\x1f\x8b\x08",
    ZSTD: rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",  # the second is a frame to skip
    XZ: rb"\xfd7zXZ\0",
    BZIP2: rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)",  # a block, or the end of an empty stream
    PARQUET: rb"PAR1.{0,16}[\0-\x08\x15]",
    ARROW: rb"ARROW1\0\0|\xff\xff\xff\xff.{3}\0",  # a file, or a stream
    # zip, 7z, RAR, LZ4, compress and tar
    ARCHIVE: rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|\x04\x22\x4d\x18|\x1f\x9d\x90|.{257}ustar(?:  )?\0",
}
SIGNATURE_BYTES = 265
_ANY = re.compile(b"|".join(b"(%s)" % each for each in SIGNATURES.values()), re.DOTALL)


def format_of(head: bytes) -> Format:
    r"""
    >>> format_of(b"\x1f\x8b\x08").name, format_of(b"PAR1 is a gene").name
    ('gzip', 'text')
    """
    match = _ANY.match(head)
    return list(SIGNATURES)[match.lastindex - 1] if match and match.lastindex else TEXT


class NotTextError(ValueError):
    """A file is whole, but its first bytes show that it is no text in the stated encoding."""


def packed(name: str) -> NotTextError:
    compressions = "gzip, zstd, xz or bzip2"
    return NotTextError(
        f"{name} is packed; unpack it to text or JSON Lines, which may be in {compressions}"
    )
