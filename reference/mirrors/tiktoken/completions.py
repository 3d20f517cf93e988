"""For `encode_with_unstable`: the ids with which the end of a text might start, once more follows.

The end is *unstable*, since a token may reach from it into whatever comes next. So every token that
could do that is tried, at each place where it could start.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from ...unicode.components import whitespace


class Completer(NamedTuple):
    sorted_tokens: Sequence[bytes]
    id_of: Callable[[bytes], int]
    bytes_of: Callable[[int], bytes]
    encode: Callable[[str], list[int]]
    merge: Callable[[bytes], list[int]]
    """It takes bytes as one word, and need not be given UTF-8."""

    def completions(self, end: bytes) -> list[list[int]]:
        found: set[tuple[int, ...]] = {(self.id_of(token),) for token in self._starting_with(end)}
        for place in range(1, len(end)):
            longer = (end[:place] + token for token in self._starting_with(end[place:]))
            found.update(self._covering(self._ids(each), len(end)) for each in longer)
        # Text that follows whitespace takes the last of it into its own word.
        last = end.decode(errors="replace")[-1:]
        if last in whitespace() and (before := end.removesuffix(last.encode())):
            found.add((*self.merge(before), *self.merge(last.encode())))
        return list(map(list, sorted(found)))

    def _starting_with(self, prefix: bytes) -> Iterator[bytes]:
        tokens = self.sorted_tokens
        later = map(tokens.__getitem__, range(bisect_left(tokens, prefix), len(tokens)))
        return takewhile(lambda token: token.startswith(prefix), later)

    def _ids(self, data: bytes) -> list[int]:
        try:
            return self.encode(data.decode())
        except UnicodeDecodeError:
            return self.merge(data)

    def _covering(self, ids: list[int], size: int) -> tuple[int, ...]:
        """Return as few of the first ids as have so many bytes."""
        ends = list(accumulate(len(self.bytes_of(id_)) for id_ in ids))
        return tuple(ids[: bisect_left(ends, size) + 1])
