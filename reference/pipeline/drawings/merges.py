"""BPE's merges, a step for each."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import add

from ...algorithms.merge import Pair, rounds
from ...algorithms.merge_singly import Merge
from .panel import Step, bars_of


def round_steps(symbols: Sequence[str], ranks: Mapping[Pair, int]) -> Iterator[Step]:
    text, pieces = "".join(symbols), list(symbols)
    yield Step(text, bars_of(pieces), "start")
    for (left, right), after in rounds(pieces, ranks):
        before = set(bars_of(pieces))
        new = [index for index, bar in enumerate(bars_of(after)) if bar not in before]
        yield Step(text, bars_of(after, new), f"rank {ranks[left, right]}: {left} + {right}")
        pieces = after


def single_steps(
    symbols: Sequence[str], merges: Iterable[Merge], join: Callable[[str, str], str] = add
) -> Iterator[Step]:
    pieces = list(symbols)
    yield Step("".join(pieces), bars_of(pieces), "start")
    for rank, place, middle, left, right in merges:
        pieces[place], pieces[middle] = join(left, right), ""
        bars = [bar for bar in bars_of(pieces, [place]) if bar.label]
        yield Step("".join(pieces), bars, f"rank {rank}: {left} + {right}")
