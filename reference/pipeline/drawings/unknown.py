"""What becomes of text that the vocabulary lacks."""

from collections.abc import Collection, Container, Iterator, Sequence
from itertools import groupby

from ..tokens import Entry, Token
from .notes import Note, listed, say
from .panel import Bar, Step, bars_of, gaps

CONTEXT = 8
"""How many tokens are drawn on each side."""


def fallback_steps(
    word: str, tokens: Sequence[Token], unknown: Entry | None, as_bytes: Collection[Entry | None]
) -> Iterator[Step]:
    """Yield a step for each distinct text in the word that has no piece of its own."""
    groups = {span: list(group) for span, group in groupby(tokens, lambda t: (t.start, t.end))}
    groups |= {span: [] for span in gaps(groups, len(word))}
    spans, seen = sorted(groups), set()
    for index, (start, end) in enumerate(spans):
        text, own = word[start:end], groups[start, end]
        if text in seen or not (note := _why(text, own, unknown, as_bytes)):
            continue
        seen.add(text)
        before, after = spans[:index][-CONTEXT:], spans[index + 1 :][:CONTEXT]
        bars = [
            *(bar for span in before for bar in bars_of(groups[span])),
            *(bars_of(own, "new") or [Bar(start, end, text, "dropped")]),
            *(bar for span in after for bar in bars_of(groups[span])),
        ]
        yield Step(word, bars, note).cropped(bars[0].start, bars[-1].end)


def _why(
    text: str, tokens: Sequence[Token], unknown: Entry | None, as_bytes: Collection[Entry | None]
) -> Note:
    lacks = say("The vocabulary has no piece for {}", text)
    if not tokens:
        return lacks + say(", and no unknown piece either, so it is dropped.")
    first = Entry(tokens[0].piece, tokens[0].id)
    if first.piece == text:
        return ()
    if first == unknown:
        return lacks + say(", so it becomes {}. Decoding cannot bring it back.", first.piece)
    if first in as_bytes:
        return lacks + say(
            ", so the model falls back on a piece for each of its bytes in UTF-8: {}.",
            listed([token.piece for token in tokens]),
        )
    return ()


def unlisted_steps(
    word: str, tokens: Sequence[Token], vocab: Container[str], fallbacks: Collection[Entry]
) -> Iterator[Step]:
    """Yield a step for each piece that merging left, although the vocabulary lacks it."""
    known = {entry.piece for entry in fallbacks}
    for token in {
        t.piece: t for t in tokens if t.piece not in vocab and t.piece not in known
    }.values():
        note = say("The vocabulary lacks {}, so it gets the id of the unknown piece.", token.piece)
        bar = Bar(token.start, token.end, token.piece, "new", str(token.id))
        yield Step(word, [bar], note).cropped(token.start, token.end)
