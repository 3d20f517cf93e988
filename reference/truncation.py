"""Finding the prefix of a text that has at most so many ids, without encoding the rest."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from .engine import Engine
from .pipeline.cutting import CutRule

FIRST_GUESS = 5  # characters for each id
MOST_TRIES = 64  # places, in each search for a cut
_END_OF_WORD = re.compile(r"(?<=\S)\s")


def truncate(engine: Engine, text: str, n: int, parse_special: bool, add_special: bool) -> str:
    def count(text: str) -> int:
        return engine.count(text, parse_special, add_special)

    if n < (added := count("")):
        raise ValueError(f"n is {n}, but even an empty text has {added} ids")
    # A head is a prefix whose ids the rest cannot change. If it has more than n, apart from the
    # template's, its first n spans are the whole text's.
    for head in _heads(text, FIRST_GUESS * (n + 1), engine, parse_special):
        if count(head) - added > n:
            break
    else:
        if count(head := text) <= n:
            return text
    # A prefix can have more ids than it had within the text, so each is counted anew.
    ends = {end for _, end in engine.spans(head, parse_special, add_special, most=n)}
    return next((text[:end] for end in sorted(ends, reverse=True) if count(text[:end]) <= n), "")


def _heads(text: str, length: int, engine: Engine, parse_special: bool) -> Iterator[str]:
    """Yield heads of about `length` characters, then twice as many, and so on."""
    while length < len(text) and (may_cut := engine.prefix_rule(parse_special)):
        if cut := _cut_between(text, length, min(2 * length, len(text)), may_cut):
            yield text[:cut]
        length *= 2


def _cut_between(text: str, start: int, end: int, may_cut: CutRule) -> int | None:
    """Try only a few places, since to ask about each would take longer than to encode it."""
    ends_of_words = (match.start() for match in _END_OF_WORD.finditer(text, start, end))
    places = chain(range(start, end)[:MOST_TRIES], islice(ends_of_words, MOST_TRIES))
    return next((at for at in places if may_cut(text[at - 1], text[at])), None)
