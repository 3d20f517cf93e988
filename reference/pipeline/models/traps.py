"""Hard texts for the models whose pieces have scores."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product

from .base import Model

MOST_TIED, MOST_HARD_SYMBOLS = 12, 60


def near_symbols(symbols: Iterable[str], model: Model) -> Iterator[str]:
    """Yield texts around pieces that are matched whole, or that look as if they could be."""
    byte_pieces = (entry.piece for entry in model.fallback.byte_entries if entry)
    for symbol in islice([*symbols, *byte_pieces], MOST_HARD_SYMBOLS):
        yield from (symbol, f"a{symbol}b", f"a {symbol} b", symbol * 2, symbol[:-1])


def overlapping_ties(scores: Mapping[str, float], examples: Mapping[str, str]) -> Iterator[str]:
    """Yield texts in which two pieces of one score want the same character."""
    by_score = defaultdict(list)
    for piece in filter(examples.__contains__, scores):
        by_score[scores[piece]].append(examples[piece])
    for tied in by_score.values():
        for left, right in product(tied[:MOST_TIED], repeat=2):
            if len(left) > 1 and len(right) > 1 and left[-1] == right[0]:
                yield left + right[1:]
