"""How a split makes words."""

from collections.abc import Callable, Iterable, Sequence

from ..segment import Span, end_to_end
from .notes import LONGEST_QUOTE, Note, counted, say, shortened
from .panel import Bar, Panel, Step, gaps, highlighted

ABOUT = "The text is split into words. No piece reaches across the end of one."
LONGEST_PATTERN = 400


def words_panel(
    words: Sequence[str], bounds: Callable[[str], Iterable[Span]], rule: Note, pattern: str = ""
) -> Panel:
    text, bars = "".join(words), []
    for word, (offset, _) in zip(words, end_to_end(words), strict=True):
        spans = list(bounds(word))
        is_whole = spans == [(0, len(word))]
        for start, end in sorted([*spans, *gaps(spans, len(word))]):
            bar = Bar(offset + start, offset + end, word[start:end], "kept" if is_whole else "new")
            bars.append(bar if (start, end) in spans else bar._replace(look="dropped"))
    if all(bar.look == "kept" for bar in bars):
        outcome = " Here it finds nothing to split."
    else:
        outcome = f" That leaves {counted(sum(bar.look != 'dropped' for bar in bars), 'word')}."
    if 0 < len(pattern) <= LONGEST_QUOTE:  # in a quote, even a single space can be seen
        rule, pattern = rule + say(" The pattern is {}.", pattern), ""
    listing = shortened(pattern, LONGEST_PATTERN)
    step = Step(text, highlighted(bars), rule + say(outcome), listing=listing)
    return Panel("Words", ABOUT, [step])


def given_words_panel(words: Sequence[str], rule: Note) -> Panel:
    """For a stage that does not say where its words came from."""
    spans = zip(end_to_end(words), words, strict=True)
    bars = [Bar(*span, word, "new") for span, word in spans]
    return Panel("Words", ABOUT, [Step("".join(words), bars, rule)])
