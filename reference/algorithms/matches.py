"""The matches of a pattern, as Rust's regular expressions list them.

They differ from Python's only where a pattern matches nothing at all: that does not count right
after another match, and the search goes on one character later.

>>> list(matches(regex.compile("a*"), "baab"))
[(0, 0), (1, 3), (4, 4)]
"""

from collections.abc import Iterator

import regex


def matches(pattern: regex.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    place, last_end = 0, -1
    while place <= len(text) and (match := pattern.search(text, place)):
        start, end = match.span()
        if end != last_end:
            yield start, end
        place, last_end = max(end, start + 1), end
