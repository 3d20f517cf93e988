"""The class of every code point, for the C splitter.

The classes come from the installed `regex` at run time. A table frozen into C would drift from the
reference as soon as `regex` took up a new Unicode version.
"""

from functools import cache
from typing import Any

import regex

from ..reference.algorithms.split import WordPattern
from .core import ffi, lib

PLANES = 17


def every_code_point() -> str:
    """Return U+0000 to U+10FFFF in order, laid out as UTF-32, which is far quicker than `chr`."""
    data = bytearray(4 * PLANES << 16)
    data[0::4] = bytes(range(256)) * 256 * PLANES
    data[1::4] = b"".join(bytes([byte]) * 256 for byte in range(256)) * PLANES
    data[2::4] = b"".join(bytes([plane]) * 65536 for plane in range(PLANES))
    return data.decode("utf-32-le", "surrogatepass")


@cache
def class_table(pattern: WordPattern) -> Any:
    text = every_code_point()
    table = bytearray([lib.TM_OTHER]) * len(text)
    # The pattern tries letters before numbers, so letters are written last.
    classes = {
        r"\s": lib.TM_WHITESPACE,
        pattern.number: lib.TM_NUMBER,
        pattern.letter: lib.TM_LETTER,
    }
    for members, class_ in classes.items():
        for run in regex.finditer(f"{members}+", text):
            table[run.start() : run.end()] = bytes([class_]) * (run.end() - run.start())
    return ffi.from_buffer("uint8_t[]", table)
