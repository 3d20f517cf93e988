"""WordPiece's tries, a step for each piece."""

from collections.abc import Iterator, Sequence

from ...algorithms.wordpiece import Match, WordPiece
from .notes import Note, listed, say
from .panel import Bar, Step, parts

SHOWN_AT_EACH_END = 3
"""Of many tries, only this many of the longest and of the shortest are shown."""


def try_steps(
    word: str, wordpiece: WordPiece, unknown: str, *, unknown_by_character: bool
) -> Iterator[Step]:
    matches = list(wordpiece.matches(word))
    taken: list[Bar] = []
    for first, end in parts(len(word), [match.start for match in matches]):
        for match in (match for match in matches if first <= match.start < end):
            tries = wordpiece.tries(word, match.start)
            misses = [each for each in tries if each.end > match.end or not match.piece]
            shown, named = _some_of(misses)
            found = Bar(match.start, match.end, match.piece or unknown, "new")
            if not match.piece:
                note = say(
                    "The vocabulary lacks {}: no piece starts at {}.", named, word[match.start]
                )
                if unknown_by_character:
                    note += say(" That character becomes {}.", unknown)
            elif misses:
                note = say(
                    "The vocabulary lacks {}. The longest that it has is {}.", named, found.label
                )
            elif match.end < len(word):
                note = say("{} is in the vocabulary, and no piece is longer.", found.label)
            else:
                what = "The rest of the word" if match.start else "The whole word"
                note = say(f"{what}, {{}}, is in the vocabulary.", found.label)
            step = Step(word, [*taken, found, *shown], note)
            yield step.cropped(first, max([end, *(bar.end for bar in shown)]))
            if not (match.piece or unknown_by_character):
                yield _given_up(word, taken, unknown)
                return
            taken.append(found._replace(look="kept"))


def _some_of(misses: Sequence[Match]) -> tuple[list[Bar], Note]:
    bars = [Bar(start, end, piece or "", "tried") for start, end, piece in misses]
    if len(bars) <= 2 * SHOWN_AT_EACH_END:
        return bars, listed([bar.label for bar in bars])
    longest, shortest = bars[:SHOWN_AT_EACH_END], bars[-SHOWN_AT_EACH_END:]
    ends = (listed([bar.label for bar in some]) for some in (longest, shortest))
    return longest + shortest, say("{}, and so on down to {}", *ends)


def _given_up(word: str, taken: Sequence[Bar], unknown: str) -> Step:
    note = say(
        "WordPiece never goes back to try shorter pieces. As it cannot spell all of {}, the whole "
        "word becomes {}.",
        word,
        unknown,
    )
    lost = [bar._replace(look="tried") for bar in taken]
    return Step(word, [Bar(0, len(word), unknown, "new"), *lost], note)


def too_long_step(word: str, limit: float, unknown: str) -> Step:
    note = say(
        f"The word has {len(word)} characters, and this model tries none of over {limit:.0f}. "
        "So it becomes {}.",
        unknown,
    )
    return Step(word, [Bar(0, len(word), unknown, "new")], note)
