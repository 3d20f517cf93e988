"""Differences between two lists of spans for the same ids."""

from collections.abc import Iterator
from itertools import groupby

from ...reference.pipeline import Span
from ..classes import rarest_class
from .difference import Difference, Patch

FAR = 2


def between_spans(text: str, ours: list[Span], theirs: list[Span]) -> Iterator[Difference]:
    """A wrong span often moves all that follow it, so only the first of a run is described."""
    if len(ours) != len(theirs):
        way = f"has {'more' if len(theirs) > len(ours) else 'fewer'} spans than ids"
        patch = Patch(0, len(ours), theirs)
        yield Difference(way=way, traits=frozenset([way]), exact=None, patch=patch)
        return
    for differs, run in groupby(range(len(ours)), key=lambda at: ours[at] != theirs[at]):
        if differs:
            places = list(run)
            first, end = places[0], places[-1] + 1
            pairs = zip(ours[first], theirs[first], strict=True)
            moves = tuple(max(-FAR, min(actual - expected, FAR)) for expected, actual in pairs)
            subject = text[slice(*ours[first])]
            is_empty = ours[first][0] == ours[first][1]
            yield Difference(
                way=_in_words(moves, is_empty),
                traits=frozenset([(moves, is_empty)]),
                exact=moves,
                around=rarest_class(subject),
                subject=subject,
                patch=Patch(first, end, theirs[first:end]),
            )


def _in_words(moves: tuple[int, ...], is_empty: bool) -> str:
    pairs = zip(("starts", "ends"), moves, strict=True)
    parts = [f"{verb} {'late' if move > 0 else 'early'}" for verb, move in pairs if move]
    return f"has {'an empty' if is_empty else 'a'} span that {' and '.join(parts)}"
