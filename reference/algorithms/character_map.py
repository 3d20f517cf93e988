"""SentencePiece's precompiled character map: rules such as `ﬁ` → `fi`, stored as a trie of bytes.

The trie is a double array. A node is a number, its *base*, and the step for a byte lies in the unit
at `base ^ byte`. Nodes interleave, so each unit names the byte that it is for. A unit has 32 bits:

    0-7     the byte that leads here
    8       set if a rule ends here
    9       set if the offset counts in 256s
    10-30   the offset: the next base is this unit's place ^ offset
    31      set if this is no step at all, but a rule's value: where its replacement starts

A rule's value lies at the base itself. The map is the array's size in bytes, the array, and the
replacements, each ended by NUL. Here is one with the single rule `A` → `a`:

>>> units = array("I", [1 << 31] * 256)
>>> units[0] = 1 << 10                                       # the root, whose base is 1
>>> units[1 ^ 65] = 65 | 1 << 8 | ((1 ^ 65) ^ 2) << 10       # `A` ends a rule and leads to base 2
>>> units[2] = 1 << 31 | 0                                   # the replacement starts at 0
>>> rules = CharacterMap((1024).to_bytes(4, "little") + units.tobytes() + b"a\\0")
>>> rules.longest_rule(b"BAD", 1), rules.longest_rule(b"BAD", 2)
(Rule(end=2, replacement='a'), None)
"""

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

LONGEST_RULE = 1024  # in bytes; a map that goes round in circles would take quadratic time
ENDS_RULE, IS_VALUE = 1 << 8, 1 << 31


class Rule(NamedTuple):
    end: int
    replacement: str


class CharacterMap:
    def __init__(self, packed: bytes) -> None:
        """Check the whole map, so that no look-up can fail. A broken one is a ValueError."""
        size = int.from_bytes(packed[:4], "little")
        if not size or size % 1024 or 4 + size >= len(packed) or packed[-1] != 0:
            raise ValueError("its parts have the wrong sizes")
        self.packed = packed
        self.units = array("I", packed[4 : 4 + size])
        if sys.byteorder == "big":
            self.units.byteswap()
        self.replacements = packed[4 + size :]
        self._check()

    def longest_rule(self, text: bytes, start: int) -> Rule | None:
        """Return the longest rule that fits at `text[start]`."""
        return max(self._rules(text, start), default=None)

    def shortest_rule(self, text: bytes) -> Rule | None:
        return next(self._rules(text, 0), None)

    def _rules(self, text: bytes, start: int) -> Iterator[Rule]:
        place = 0
        for at in range(start, len(text)):
            if (after := self._step(place, text[at])) is None:
                break
            place = after
            if self.units[place] & ENDS_RULE:
                yield Rule(at + 1, self._replacement(self.base_after(place)))

    def starts_longer_rule(self, text: bytes) -> bool:
        place = 0
        for byte in text:
            if (after := self._step(place, byte)) is None:
                return False
            place = after
        return any(self._step(place, byte) is not None for byte in range(1, 256))

    def steps_by_base(self) -> dict[int, list[int]]:
        """Return, for each node, the places of the steps that leave it."""
        steps = defaultdict(list)
        for place, unit in enumerate(self.units):
            if not unit & IS_VALUE:
                steps[place ^ (unit & 0xFF)].append(place)
        return steps

    def _step(self, place: int, byte: int) -> int | None:
        after = self.base_after(place) ^ byte
        return after if self.units[after] & (IS_VALUE | 0xFF) == byte else None

    def base_after(self, place: int) -> int:
        unit = self.units[place]
        return place ^ ((unit >> 10) << (8 if unit & 1 << 9 else 0))

    def _replacement(self, base: int) -> str:
        start = self.units[base] & ~IS_VALUE
        return self.replacements[start : self.replacements.index(0, start)].decode()

    def _check(self) -> None:
        try:
            self.replacements.decode()
        except UnicodeDecodeError:
            raise ValueError("its replacements are not UTF-8") from None
        steps_from, places = self.steps_by_base(), [0]
        base_after = list(map(self.base_after, range(len(self.units))))
        for _ in range(LONGEST_RULE + 1):
            bases = set(map(base_after.__getitem__, places))
            if max(bases) >= len(self.units):
                raise ValueError("a step leads outside it")
            for base in {base_after[place] for place in places if self.units[place] & ENDS_RULE}:
                self._check_value(self.units[base] & ~IS_VALUE)
            if not (places := [place for base in bases for place in steps_from.get(base, ())]):
                return
        raise ValueError(f"it has a circle, or a rule of over {LONGEST_RULE} bytes")

    def _check_value(self, start: int) -> None:
        if start >= len(self.replacements) or self.replacements[start] & 0xC0 == 0x80:
            raise ValueError("a rule has no replacement")
