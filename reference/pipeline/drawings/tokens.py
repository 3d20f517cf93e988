"""The tokens after the model: what a post-processor and the template do, and the ids."""

from collections.abc import Sequence

from ..tokens import Token
from .notes import Note, counted, listed, say
from .panel import Bar, Panel, Step, bars_of

MOST_NAMED = 6


def token_steps(
    text: str, before: Sequence[Token], after: Sequence[Token], note: Note
) -> list[Step]:
    """Draw how some tokens became others. If they are the same, there is no step."""
    if before == after:
        return []
    old, covered = set(before), {place for t in after for place in range(t.start, t.end)}
    bars = [Bar(t.start, t.end, t.piece, "kept" if t in old else "new") for t in after]
    bars += bars_of((token for token in before if token.start not in covered), "dropped")
    return [Step(text, sorted(bars, key=lambda bar: bar.start), note)]


def template_panel(text: str, before: Sequence[Token], after: Sequence[Token]) -> Panel:
    old = set(before)
    added = [token.piece or str(token.id) for token in after if token not in old]
    note = say("The template adds {}. What it adds stands for no text.", listed(added[:MOST_NAMED]))
    about = "In training, the model saw special tokens around each text, and so it expects them."
    return Panel("Template", about, token_steps(text, before, after, note))


def ids_panel(text: str, tokens: Sequence[Token]) -> Panel:
    bars = [Bar(token.start, token.end, token.piece, "new", str(token.id)) for token in tokens]
    note = say(f"The text has {counted(len(text), 'character')}, and {counted(len(tokens), 'id')}.")
    step = Step(text, bars, note, listing=str([token.id for token in tokens]))
    about = (
        "Each piece has a number in the vocabulary. These ids are all that the model gets to see."
    )
    return Panel("Ids", about, [step])
