"""Cutting a long document into chunks that can be encoded apart.

reference/pipeline/cutting.py says where, and why.
"""

import codecs
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

from ..reference.bulk import Bytes
from ..reference.engine import Engine
from ..reference.fork_safety import lazy
from ..reference.pipeline.cutting import CutRule
from . import sizes
from .records import BadRecordError, LengthLimit, newlines_in

REMEMBERED_PAIRS = 1 << 14
WINDOW = 4096
"""Bytes that are decoded at a time, to look for a cut."""
WIDEST_CHARACTER = 4


class Chunk(NamedTuple):
    text: Bytes
    repeated_ids: int
    """How many of its first ids stand for the character that it repeats."""
    line: int
    """The newlines of the document before it."""


class Chunker:
    def __init__(self, engine: Engine, *, parse_special: bool) -> None:
        self._engine, self._parse_special = engine, parse_special

    def chunks(self, blocks: Iterable[Bytes]) -> Iterator[Chunk]:
        """Cut at the first safe place after each `BLOCK` bytes, however the blocks fall."""
        held, limit, searched = bytearray(), LengthLimit(), 0
        repeated_ids = line = 0
        for block in blocks:
            held += block
            while found := self._find(held, max(searched, sizes.BLOCK)):
                cut, repeated = found
                next_start = cut - len(repeated.encode())
                text, held = held, held[next_start:]
                del text[cut:]
                if LengthLimit().is_passed_by(text):
                    raise self._too_long()
                yield Chunk(memoryview(text), repeated_ids, line)
                line += newlines_in(memoryview(text)[:next_start])
                repeated_ids = self._engine.count(repeated, parse_special=self._parse_special)
                limit, searched = LengthLimit(), cut - next_start + 1
            searched = max(searched, len(held) - WIDEST_CHARACTER)
            if limit.is_passed_by(held):
                raise self._too_long()
        if held:
            yield Chunk(memoryview(held), repeated_ids, line)

    def _find(self, text: bytearray, first: int) -> tuple[int, str] | None:
        """Return the first safe cut from about that offset on, and the character before it."""
        if first >= len(text) or self._allows is None:
            return None
        at = first - 1
        while at > max(first - WIDEST_CHARACTER, 0) and text[at] & 0xC0 == 0x80:
            at -= 1
        # Each byte that is not UTF-8 becomes a surrogate, and a cut-off last character is left.
        while len(window := codecs.utf_8_decode(text[at : at + WINDOW], "surrogateescape")[0]) > 1:
            cut = next(compress(count(1), map(self._allows, window, window[1:])), None)
            at += len(window[: cut or -1].encode(errors="surrogateescape"))
            if cut:
                return at, window[cut - 1]
        return None

    @lazy
    def _allows(self) -> CutRule | None:
        rule = self._engine.pipeline.cut_rule(parse_special=self._parse_special)
        if rule is None:
            return None

        def allows(a: str, b: str) -> bool:
            are_whole = not any("\ud800" <= character <= "\udfff" for character in (a, b))
            return are_whole and rule(a, b) and self._can_encode(a)

        return lru_cache(REMEMBERED_PAIRS)(allows)

    def _can_encode(self, character: str) -> bool:
        try:
            self._engine.encode(character, parse_special=self._parse_special)
        except (ValueError, KeyError):  # a vocabulary may have it only inside longer pieces
            return False
        return True

    def _too_long(self) -> BadRecordError:
        limit = f"over {sizes.LONGEST_UNCUT:,} characters"
        cause = f"{limit} in a row with no place where a cut is sure to keep the ids"
        if self._allows is None:
            cause = f"a document of {limit}, and with this model any cut may change the ids"
        return BadRecordError(f"{cause}; divide it into documents, as with --lines or --separator")
