"""What every stage of encoding has."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product

SURROUNDINGS = ("{}", "a{}b", " {} ", "a {} b", "a  {}  b", "{0}{0}")


class Stage:
    def hard_texts(self, examples: Mapping[str, str]) -> Iterable[str]:
        """Yield texts on which a port of this stage tends to go wrong. It may never end.

        `examples` has, for each ordinary piece of the vocabulary, a text that it occurs in.
        """
        return ()

    def check_same_elsewhere(self) -> None:
        """Raise ValueError if a copy of the stage in another process would give other results."""


def in_surroundings(traps: Iterable[str]) -> Iterator[str]:
    return (around.format(trap) for trap, around in product(traps, SURROUNDINGS))
