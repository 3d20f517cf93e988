"""Cutting a long document into chunks that can be encoded apart.

reference/pipeline/cutting.py says where, and why.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

from ..reference.fork_safety import lazy
from ..reference.pipeline.cutting import CutRule
from ..reference.tokenizer import Tokenizer, pipeline_of
from . import sizes
from .records import BadRecordError

REMEMBERED_PAIRS = 1 << 14


class Chunk(NamedTuple):
    text: str
    repeated_ids: int
    """How many of its first ids stand for the character that it repeats."""


class Chunker:
    def __init__(self, tokenizer: Tokenizer, *, parse_special: bool) -> None:
        self._tokenizer, self._parse_special = tokenizer, parse_special

    def chunks(self, blocks: Iterable[str]) -> Iterator[Chunk]:
        """Cut at the first safe place after each `BLOCK` characters, however the blocks fall."""
        held: list[str] = []
        length = repeated_ids = 0
        for block in filter(None, blocks):
            start = 0
            while True:
                # `length` counts what is held of this chunk, so offsets here are less by that.
                first, last = sizes.BLOCK - length, sizes.LONGEST_UNCUT - length
                cut = self._find(held, block, start + max(first, 0), start + last)
                if cut is None:
                    break
                text = "".join([*held, block[start:cut]])
                yield Chunk(text, repeated_ids)
                held, length, start = [text[-1]], 1, cut
                repeated_ids = self._tokenizer.count(text[-1], parse_special=self._parse_special)
            held.append(block[start:])
            length += len(block) - start
            if length > sizes.LONGEST_UNCUT:
                raise self._too_long()
        if held:
            yield Chunk("".join(held), repeated_ids)

    def _find(self, held: list[str], block: str, first: int, last: int) -> int | None:
        """Return the first offset in the block, from `first` to `last`, that is a safe cut."""
        if first >= len(block) or self._allows is None:
            return None
        text = (block[first - 1] if first else held[-1][-1]) + block[first : last + 1]
        return next(compress(count(first), map(self._allows, text, text[1:])), None)

    @lazy
    def _allows(self) -> CutRule | None:
        rule = pipeline_of(self._tokenizer).cut_rule(parse_special=self._parse_special)
        if rule is None:
            return None
        return lru_cache(REMEMBERED_PAIRS)(lambda a, b: rule(a, b) and self._can_encode(a))

    def _can_encode(self, character: str) -> bool:
        try:
            self._tokenizer.encode(character, parse_special=self._parse_special)
        except (ValueError, KeyError):  # a vocabulary may have it only inside longer pieces
            return False
        return True

    def _too_long(self) -> BadRecordError:
        limit = f"over {sizes.LONGEST_UNCUT:,} characters"
        cause = f"{limit} in a row with no place where a cut is sure to keep the ids"
        if self._allows is None:
            cause = f"a document of {limit}, and with this model any cut may change the ids"
        return BadRecordError(f"{cause}; divide it into documents, as with --lines or --separator")
