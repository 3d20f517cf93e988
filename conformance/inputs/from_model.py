"""Cases that come from the model itself: its pieces, their overlaps and its special tokens."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

ALONE = 500
TOGETHER = 24
RIVALS = 3
MOST_SPECIAL_TOKENS = 40


def pieces(texts: Sequence[str]) -> Iterator[str]:
    """Yield every piece, and then each with neighbours that could take a part of it."""
    yield from texts[-TOGETHER:]  # a reader that stops short loses these
    yield from _packed(texts)
    yield from _packed(f"x{text}{text}e" for text in texts)


def competing(texts: Sequence[str]) -> Iterator[str]:
    """Yield texts such as `ther`, in which two pieces, `the` and `er`, want the same characters."""
    return _packed(_overlaps(texts))


def _overlaps(texts: Sequence[str]) -> Iterator[str]:
    endings: dict[str, list[str]] = defaultdict(list)
    for text in texts:
        for cut in range(1, min(len(text), 4)):
            if len(rivals := endings[text[:cut]]) < RIVALS:
                rivals.append(text[cut:])
    for text in texts:
        for cut in range(max(1, len(text) - 3), len(text)):
            yield from (text + ending for ending in endings.get(text[cut:], ()))


def special(tokens: Sequence[str]) -> Iterator[str]:
    half = MOST_SPECIAL_TOKENS // 2
    for t in dict.fromkeys([*tokens[:half], *tokens[-half:]]):
        yield from (t, f"a{t}b", f"a {t} b", f"{t}\n", t + t, t[:-1], t[1:], t.upper(), t[0] + t)


def _packed(texts: Iterable[str]) -> Iterator[str]:
    """Yield the first texts alone and the rest as lines, which is several times quicker."""
    rest = iter(texts)
    yield from islice(rest, ALONE)
    while lines := list(islice(rest, TOGETHER)):
        yield "\n".join(lines)
