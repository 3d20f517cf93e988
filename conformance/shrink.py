"""Shrinking a text for as long as it still fails: first fewer characters, then plainer ones.

Plainer characters make the different texts that one fault spoils end up alike.

>>> *_, smallest = shrink("Jackdaws: 42 of them", lambda text: sum(map(str.isdigit, text)) > 1)
>>> smallest
'00'
"""

import unicodedata
from collections.abc import Callable, Iterator

PLAIN = "as .'0A\n\té中"
"""Stand-ins, the plainest first."""
SHORT = 12
MOST_PLACES = 48


def shrink(text: str, fails: Callable[[str], bool]) -> Iterator[str]:
    """Yield ever simpler failing texts, so that the caller can stop at any time."""
    tried = {hash(text)}

    def first_failing(proposals: Iterator[str]) -> str | None:
        for proposal in proposals:
            if hash(proposal) not in tried:
                tried.add(hash(proposal))
                if fails(proposal):
                    return proposal
        return None

    size = len(text)
    while True:
        if size:
            simpler = first_failing(_without(text, size))
            size = size // 2 if simpler is None else min(size, len(simpler))
        elif (simpler := first_failing(_last_steps(text))) is None:
            return
        if simpler is not None:
            yield (text := simpler)


def _without(text: str, size: int) -> Iterator[str]:
    """Yield the text less each substring of this size, or less some of them if there are many."""
    starts = range(0, len(text), size)
    for start in starts[:: 1 + len(starts) // MOST_PLACES]:
        yield text[:start] + text[start + size :]
    yield text[:-size]


def _last_steps(text: str) -> Iterator[str]:
    if len(text) <= SHORT:
        for size in range(len(text), 0, -1):
            yield from (text[:at] + text[at + size :] for at in range(len(text) - size + 1))
    else:
        yield from _without(text, 1)
    distinct = [*dict.fromkeys(text)][:MOST_PLACES]
    if len(distinct) > 1:  # a limit on length shows in a run of anything
        yield from (plain * len(text) for plain in _plainer(min(distinct, key=rank)))
    for character in distinct:
        yield from (text.replace(character, plain) for plain in _plainer(character))
    if len(text) <= SHORT:
        for at, character in enumerate(text):
            yield from (text[:at] + plain + text[at + 1 :] for plain in _plainer(character))
        for at in range(len(text) - 1):  # as from `'ll` to `'s`
            yield from (text[:at] + plain + text[at + 2 :] for plain in "as")


def _plainer(character: str) -> list[str]:
    base = unicodedata.normalize("NFKD", character)[0]
    return [c for c in (*PLAIN, base) if rank(c) < rank(character)]


def rank(character: str) -> tuple[int, ...]:
    stand_in = character in PLAIN
    return (
        not character.isascii(),
        not stand_in,
        PLAIN.index(character) if stand_in else ord(character),
    )


def complexity(text: str) -> tuple[int, list[tuple[int, ...]]]:
    """Order texts from the simplest."""
    return len(text), sorted(map(rank, text), reverse=True)
