"""WordPiece's tries, a step for each piece."""

from collections.abc import Callable, Iterable

from ...algorithms.wordpiece import Match, WordPiece
from .panel import Bar, Panel, Step


def tries_panel(
    words: Iterable[str],
    wordpiece: WordPiece,
    matches: Callable[[str], Iterable[Match]],
    unknown: str,
) -> Panel:
    panel = Panel(
        "WordPiece", "From each position, the longest substring in the vocabulary is taken."
    )
    for word in words:
        taken: list[Bar] = []
        for match in matches(word):
            shortest_miss = match.end + 1 if match.piece else 0
            tries = (
                wordpiece.tries(word, match.start)
                if match.piece or match.end == match.start + 1
                else ()
            )
            misses = [
                Bar(t.start, t.end, t.piece or "", "tried") for t in tries if t.end >= shortest_miss
            ]
            found = Bar(match.start, match.end, match.piece or unknown, "new")
            tried = f"tries {', '.join(bar.label for bar in misses)}; " if misses else ""
            panel.steps.append(Step(word, [*taken, found, *misses], f"{tried}takes {found.label}"))
            taken.append(found._replace(look="kept"))
    return panel
