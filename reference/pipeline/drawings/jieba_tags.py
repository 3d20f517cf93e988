"""The trellis of jieba's hidden Markov model, a step for each character."""

from collections.abc import Iterator, Mapping, Sequence

from ...algorithms.jieba_hmm import (
    MAY_FOLLOW,
    TAGS,
    UNSEEN,
    Arrival,
    Hmm,
    best_tags,
    guess_words,
    trellis,
)
from ..segment import end_to_end
from .notes import Row, Table, say
from .panel import Bar, Look, Step

COLUMNS = 8
"""A step shows at most this many characters."""

Columns = Sequence[Mapping[str, Arrival]]


def tag_steps(run: str, hmm: Hmm) -> Iterator[Step]:
    columns = trellis(run, hmm)
    for at in range(len(run)):
        yield _column_step(run, at, columns, hmm)

    tags = best_tags(run, hmm)
    bars = [
        _bar(columns, at, tag, "new" if tag == tags[at] else "tried")
        for at in range(len(run))
        for tag in TAGS
    ]
    other = "S" if tags[-1] == "E" else "E"
    won, lost = (_score(columns[-1][tag].score) for tag in (tags[-1], other))
    note = say(
        f"The last tag must end a word, and {tags[-1]} ({won}) goes before {other} ({lost}). "
        "From there, the arrows lead back through the best tags."
    )
    yield Step(run, bars, note)

    words = guess_words(run, hmm)
    spans = zip(end_to_end(words), words, strict=True)
    bars = [Bar(start, end, word, "new", tags[start:end]) for (start, end), word in spans]
    yield Step(run, bars, say("A word ends at each E and at each S."))


def _column_step(run: str, at: int, columns: Columns, hmm: Hmm) -> Step:
    first = max(0, at + 1 - COLUMNS)
    bars = [_bar(columns, at, tag, "new") for tag in TAGS]
    alive = set(TAGS)
    for earlier in reversed(range(first, at)):
        alive = {columns[earlier + 1][tag].tag_before for tag in alive}
        bars = [_bar(columns, earlier, t, "kept" if t in alive else "tried") for t in TAGS] + bars

    rows = []
    for tag, (score, before) in columns[at].items():
        emission = hmm.emission[tag].get(run[at], UNSEEN)
        if at == 0:
            rows.append(Row(say(tag), tuple(map(_score, (hmm.start[tag], emission, score)))))
            continue
        ways = {
            each: columns[at - 1][each].score + hmm.transition[each][tag]
            for each in MAY_FOLLOW[tag]
        }
        [other] = ways.keys() - {before}
        values = (
            _score(ways[before]),
            f"{other} {_score(ways[other])}",
            _score(emission),
            _score(score),
        )
        rows.append(Row(say(f"{before}←{tag}"), values))

    headings: tuple[str, ...] = "tags", "best way", "other way", "character", "sum"
    note = say(
        "Each tag can follow two others. It keeps the better way, which is that tag's sum plus "
        "the score of the move, and adds the score of {} under it.",
        run[at],
    )
    if at == 0:
        headings = "tag", "start", "character", "sum"
        note = say(
            "Each tag has a score for coming first, and adds the score of {} under it.", run[0]
        )
    if any("unseen" in value for row in rows for value in row.values):
        note += say(" What training never saw loses to all else.")
    step = Step(run, bars, note, Table.of(headings, rows))
    return step.cropped(first, min(len(run), first + COLUMNS))


def _bar(columns: Columns, at: int, tag: str, look: Look) -> Bar:
    score, before = columns[at][tag]
    label = f"{before}←{tag}" if before else tag
    return Bar(at, at + 1, label, look, _score(score), row=TAGS.index(tag))


def _score(score: float) -> str:
    return "unseen" if score <= UNSEEN else f"{score:.1f}"
