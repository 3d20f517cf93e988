"""Shrinking an input while it keeps its own fault, and does not slip to another.

A smaller input counts only if it fails in the same way: one trait of the first difference must fit
it, and every step before it. So a dropped `☃` never turns into a dropped space or a doubled `a`.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from .candidates.protocol import Failure
from .cases import Call, Case
from .compare import Comparer
from .differences import Difference, differences_in
from .differences.edits import EDITS
from .differences.failures import own_words
from .differences.ids import OTHER_PIECES, TOKEN_WAYS
from .mismatch import Mismatch
from .shrink import complexity, plainer_ids, plainer_texts, shrink

SHORT_HANG = 200
AROUND = 6
LONG_ENOUGH = 5
LONGEST_REMEMBERED = 40
MOST_REMEMBERED = 50_000


class Witness(NamedTuple):
    """An input, and the one of its differences that is meant."""

    mismatch: Mismatch
    difference: Difference

    @property
    def key(self) -> Hashable:
        return self.mismatch.case, self.mismatch.call, self.difference.way, self.difference.exact

    @property
    def order(self) -> tuple[object, ...]:
        return *complexity(self.mismatch.case), repr(self.difference.exact)

    @property
    def isolated(self) -> Any:
        """What the candidate gave, less the input's other differences."""
        if isinstance(self.mismatch.actual, Failure):
            return self.mismatch.actual
        return self.difference.patch.apply(self.mismatch.expected)


class Trials:
    """Asks the candidate about single inputs. Shrinking meets the same short ones many times."""

    def __init__(self, comparer: Comparer, stand_ins: Sequence[int]) -> None:
        """`stand_ins` are ids, the plainest first."""
        self.comparer, self.stand_ins = comparer, stand_ins
        self.count = 0
        self._remembered: dict[tuple[Case, Call], list[Witness]] = {}

    def witnesses(self, mismatch: Mismatch | None) -> list[Witness]:
        if mismatch is None:
            return []
        return [Witness(mismatch, each) for each in differences_in(mismatch, self.comparer.judge)]

    def afresh(self, case: Case, call: Call, patience: float | None = None) -> list[Witness]:
        self.count += 1
        return self.witnesses(self.comparer.one(case, call, patience))

    def on(self, case: Case, call: Call, hasty: bool = False) -> list[Witness]:
        """If `hasty`, a short input that is slow at all is taken to hang."""
        if (case, call) in self._remembered:
            return self._remembered[case, call]
        hasty = hasty and len(case) < SHORT_HANG
        found = self.afresh(case, call, self.comparer.patience / (4 if hasty else 1))
        in_doubt = hasty and found and found[0].mismatch.problem == "hangs"
        if not in_doubt and len(case) <= LONGEST_REMEMBERED:
            if len(self._remembered) >= MOST_REMEMBERED:
                self._remembered.clear()
            self._remembered[case, call] = found
        return found

    def shows_inside(self, witness: Witness) -> bool:
        """Say whether the same characters change with other text on both sides of them."""
        if witness.difference.inside:
            return True
        case = witness.mismatch.case
        pad: Any = "x" if isinstance(case, str) else tuple(self.stand_ins[:1])
        padded = self.on(pad + case + pad, witness.mismatch.call)
        return any(each.difference.inside and alike(each, witness) for each in padded)


def alike(one: Witness, other: Witness) -> bool:
    return not one.difference.traits.isdisjoint(other.difference.traits)


class Shrinking:
    def __init__(self, first: Witness, trials: Trials, hasty: bool) -> None:
        self.witness = self._first = first
        self._trials, self._hasty = trials, hasty
        self._traits = first.difference.traits
        self._inside = first.difference.inside

    def steps(self) -> Iterator[Witness]:
        """Yield ever simpler witnesses, from the first one on."""
        yield self.witness
        exactly, broadly = partial(self._moves_to, True), partial(self._moves_to, False)
        case = self._first.mismatch.case
        if isinstance(case, str) and len(case) > 4 * AROUND and exactly(self._near_the_place(case)):
            yield self.witness
        plainer = partial(plainer_ids, self._trials.stand_ins)
        # The very same difference is followed first, since the input may have others like it.
        for fails, stand_ins in (
            (exactly, None),
            (broadly, plainer_texts if isinstance(case, str) else plainer),
        ):
            start: Any = self.witness.mismatch.case
            for _ in () if self._is_one_token() else shrink(start, fails, stand_ins):
                yield self.witness
                if self._is_one_token():
                    return

    def _is_one_token(self) -> bool:
        """Shrinking stops at a lone added token: another would tell no more, and they are many."""
        tokens = self._trials.comparer.judge.anatomy.added_tokens.values()
        return self.witness.difference.way in TOKEN_WAYS and self.witness.mismatch.case in tokens

    def _near_the_place(self, text: str) -> str:
        """Return the text around the difference, which spares most trials on the long whole."""
        mismatch, place = self._first.mismatch, self._first.difference.patch.start
        if mismatch.call != "decode" and (spans := self._trials.comparer.judge.spans(text)):
            place = spans[min(place, len(spans) - 1)][0]
        return text[max(0, place - AROUND) : place + 2 * AROUND]

    def _moves_to(self, exactly: bool, case: Case) -> bool:
        first = self._first.difference
        for found in self._trials.on(case, self._first.mismatch.call, self._hasty):
            difference = found.difference
            if exactly and (difference.way, difference.exact) != (first.way, first.exact):
                continue
            traits = self._traits & difference.traits
            if not traits and not exactly and self._is_indifferent(found):
                traits = difference.traits
            if traits and self._says_the_same(found) and self._keeps_its_place(found):
                self.witness, self._traits = found, traits
                self._inside = self._inside or difference.inside
                return True
        return False

    def _keeps_its_place(self, found: Witness) -> bool:
        case, call, way = found.mismatch.case, found.mismatch.call, found.difference.way
        if way in EDITS:  # what is dropped anywhere is not what is dropped only at an end
            return not self._inside or self._trials.shows_inside(found)
        if way == OTHER_PIECES and len(case) == len(self.witness.mismatch.case) >= LONG_ENOUGH:
            # This fault needs so long a text. If half of a plainer one will do, it has another.
            return not any(
                alike(half, found) for half in self._trials.on(case[: len(case) // 2 + 1], call)
            )
        return True

    def _says_the_same(self, found: Witness) -> bool:
        first, now = self._first.mismatch, found.mismatch.actual
        if not isinstance(first.actual, Failure) or not isinstance(now, Failure):
            return True
        return all(word in now.message for word in own_words(first.actual, first.case))

    def _is_indifferent(self, found: Witness) -> bool:
        """A fault that spoils plain letters, and not just one, has nothing to do with a class."""
        case = found.mismatch.case
        if not isinstance(case, str) or set(case) != {"a"}:
            return False
        if (
            found.mismatch.problem != "differs"
            or found.difference.way != self.witness.difference.way
        ):
            return False
        others = self._trials.on("s" * len(case), found.mismatch.call)
        return any(alike(other, found) for other in others)
