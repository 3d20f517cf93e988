"""Text on its way through the stages, which can remember where each character came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from .tokens import Entry

Span = tuple[int, int]


class Edit(NamedTuple):
    """The characters from `start` to `end` become `new`."""

    start: int
    end: int
    new: str


class Segment(NamedTuple):
    """The whole text at first. Added tokens part it, and pre-tokenizers part it into words.

    >>> segment = Segment.of("ﬁt", traced=True).edited([lambda _: [Edit(0, 1, "fi")]])
    >>> segment.text, segment.origins
    ('fit', [(0, 1), (0, 1), (1, 2)])
    """

    text: str
    origins: Sequence[Span] = ()
    """If traced: for each character, which ones of the given text it came from."""
    opens_text: bool = False
    """Whether it is at the very start of the given text, where some stages add a prefix."""
    token: Entry | None = None
    """The added token that this is, if it is one. Later stages leave it alone."""

    @staticmethod
    def of(text: str, *, traced: bool = False) -> "Segment":
        return Segment(text, list(pairwise(range(len(text) + 1))) if traced else (), True)

    def slice(self, start: int, end: int, token: Entry | None = None) -> "Segment":
        opens_text = self.opens_text and start == 0
        return Segment(self.text[start:end], self.origins[start:end], opens_text, token)

    def origin(self, start: int, end: int) -> Span:
        """Return where these characters came from. If there are none, the span is empty."""
        if start < end:
            return self.origins[start][0], self.origins[end - 1][1]
        place = self.origins[start - 1][1] if start else self.origins[0][0]
        return place, place

    def edited(self, editors: Iterable[Callable[[str], Iterable[Edit]]]) -> "Segment":
        """Apply each one's edits in turn. New characters come from those that they replace."""
        segment = last_with_text = self
        for edits_of in editors:
            edits = list(edits_of(segment.text))
            origins: list[Span] = []
            done = 0
            # What is added to an emptied text is placed by the last text that had characters.
            last_with_text = segment if segment.text else last_with_text
            for start, end, new in edits if self.origins else ():
                origin = last_with_text.origin(start, end)
                origins += [*segment.origins[done:start], *[origin] * len(new)]
                done = end
            origins += segment.origins[done:]
            segment = Segment(apply_edits(segment.text, edits), origins, self.opens_text)
        return segment


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    parts: list[str] = []
    done = 0
    for start, end, new in edits:
        parts += text[done:start], new
        done = end
    return "".join(parts) + text[done:]


def end_to_end(texts: Iterable[Sequence[object]]) -> Iterator[Span]:
    """Return where each text lies when they are joined.

    >>> list(end_to_end(["un", "able"]))
    [(0, 2), (2, 6)]
    """
    return pairwise(accumulate(map(len, texts), initial=0))
