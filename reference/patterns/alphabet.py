r"""Grouping the characters that a pattern cannot tell apart into classes.

Tables then need a column for each class, not one for each of a million code points.

>>> from .char_sets import of
>>> alphabet, memberships = Alphabet.of_sets([of("abc"), of("cd")])
>>> list(alphabet.spell("abcdez"))
[1, 1, 2, 3, 0, 0]
>>> [f"{sets:02b}" for sets in memberships]
['00', '01', '11', '10']
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import xor

from ..fork_safety import lazy
from ..unicode.ranges import CODE_POINTS, Ranges


@dataclass(frozen=True)
class Alphabet:
    starts: list[int]
    """Where each run of code points of one class starts."""
    classes: list[int]
    """The class of each run."""

    @staticmethod
    def of_sets(sets: Sequence[Ranges]) -> tuple["Alphabet", list[int]]:
        """Also return, for each class, a bit for each set that holds it."""
        changes = defaultdict(int, {0: 0})  # the sets that begin or end at each code point
        for index, ranges in enumerate(sets):
            for run in ranges:
                changes[run.start] ^= 1 << index
                changes[run.stop] ^= 1 << index
        starts = sorted(changes.keys() - {CODE_POINTS})
        numbers: dict[int, int] = {}
        memberships = accumulate(map(changes.__getitem__, starts), xor)
        classes = [numbers.setdefault(membership, len(numbers)) for membership in memberships]
        return Alphabet(starts, classes), list(numbers)

    def refined_by(self, other: "Alphabet") -> tuple["Alphabet", list[tuple[int, int]]]:
        """Return the classes that both together tell apart, and what each is in the two."""
        starts = sorted({*self.starts, *other.starts})
        numbers: dict[tuple[int, int], int] = {}
        pairs = zip(map(self.class_of, starts), map(other.class_of, starts), strict=True)
        classes = [numbers.setdefault(pair, len(numbers)) for pair in pairs]
        return Alphabet(starts, classes), list(numbers)

    def class_of(self, code: int) -> int:
        return self.classes[bisect(self.starts, code) - 1]

    def spell(self, text: str) -> bytes:
        """Return the class of each character."""
        return text.translate(self._table).encode("latin-1")

    @lazy
    def _table(self) -> bytes:
        runs = zip(self.classes, self.starts, [*self.starts[1:], CODE_POINTS], strict=True)
        return b"".join(bytes([class_]) * (stop - start) for class_, start, stop in runs)
