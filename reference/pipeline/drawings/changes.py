"""What becomes of a text's characters: added tokens, normalizing, and the spelling of bytes."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from ...algorithms.byte_alphabet import spell
from ..segment import Edit, Segment, end_to_end
from .notes import Note, Quote, Row, Table, counted, listed, say
from .panel import Bar, Panel, Step, gaps, highlighted

NORMALIZED = (
    "Before anything is looked up, the text is rewritten in the way that the model's training "
    "text was. Decoding may not bring back what is lost here."
)


def added_tokens_panel(
    text: str, found: Sequence[Segment], passed_over: Sequence[Segment]
) -> Panel:
    """The segments are traced to `text`. Those `passed_over` are special tokens left as text."""
    about = "Added tokens are taken out whole, so that no later stage can change or split them."
    panel = Panel("Added tokens", about)
    if taken := _token_bars(found):
        note = say("{} is an added token, so it has its id at once.", taken[0].label)
        if len(taken) > 1:
            note += say(f" The text has {len(taken)} of them.")
        panel.steps.append(Step(text, taken, note))
    if left := [bar for bar in _token_bars(passed_over) if bar not in taken]:
        note = say(
            "{} spells a special token, but stays ordinary text: otherwise any text could give "
            "orders to the model. With parse_special, or --parse-special, it is that token.",
            left[0].label,
        )
        panel.steps.append(Step(text, [bar._replace(detail="as text") for bar in left], note))
    return panel


def _token_bars(segments: Iterable[Segment]) -> list[Bar]:
    return [
        Bar(
            *segment.origin(0, len(segment.text)), segment.token.piece, "new", str(segment.token.id)
        )
        for segment in segments
        if segment.token
    ]


def edit_steps(
    words: Sequence[str], editors: Sequence[Callable[[str], Iterable[Edit]] | None], rule: Note
) -> list[Step]:
    """Draw what each word's editor, if it has one, does to it. If none does anything, no step."""
    text = "".join(words)
    bars: list[Bar] = []
    for (start, end), edits in zip(end_to_end(words), editors, strict=True):
        word = Segment.of(text[start:end], traced=True)
        changes = _changes(word.text, word.edited([edits] if edits else []))
        bars += (bar._replace(start=start + bar.start, end=start + bar.end) for bar in changes)
    if all(bar.look == "kept" for bar in bars):
        return []
    if not any(isinstance(part, Quote) for part in rule):  # else it names its own example
        rule += _examples(text, bars)
    return [Step(text, bars, rule, rewrites=True)]


def summary_step(text: str, normalized: Segment) -> Step:
    """Draw what all normalizers together have made of `text`, to which the segment is traced."""
    bars = _changes(text, normalized)
    if all(bar.look == "kept" for bar in bars):
        return Step(text, highlighted(bars), say("The text comes out as it went in."))
    note = say("All the changes together, under the original text.") + _examples(text, bars)
    return Step(text, bars, note, rewrites=True)


def _changes(text: str, edited: Segment) -> list[Bar]:
    """Put under each part of the text what it has become."""
    bars: list[Bar] = []
    characters = zip(edited.origins, edited.text, strict=True)
    for (start, end), group in groupby(characters, lambda pair: pair[0]):
        new = "".join(character for _, character in group)
        if new != text[start:end]:
            bars += (Bar(start, end, part, "new") for part in _marks_apart(new))
        elif bars and bars[-1].look == "kept" and bars[-1].end == start:
            bars[-1] = bars[-1]._replace(end=end, label=bars[-1].label + new)
        else:
            bars.append(Bar(start, end, new))
    lost = gaps(((bar.start, bar.end) for bar in bars), len(text))
    bars += [Bar(start, end, text[start:end], "dropped") for start, end in lost]
    return sorted(bars, key=lambda bar: bar.start)


def _marks_apart(text: str) -> list[str]:
    """Drawn together, a letter and its accent would look just like the one character for both."""
    return list(text) if unicodedata.normalize("NFC", text) != text else [text]


def _examples(text: str, bars: Iterable[Bar]) -> Note:
    def example(old: str, new: list[str]) -> Note:
        if not new:
            return say("{} is dropped", old)
        before, after = (listed(parts[:4], " + ") for parts in (_marks_apart(old), new))
        return say("{} becomes {}", before, after) if old else say("{} is added", after)

    changes = groupby((bar for bar in bars if bar.look != "kept"), lambda bar: (bar.start, bar.end))
    examples = (
        example(text[start:end], [bar.label for bar in group if bar.look == "new"])
        for (start, end), group in changes
    )
    distinct = list(dict.fromkeys(examples))
    first = distinct[:3]
    ending = ", and so on." if len(distinct) > len(first) else "."
    return say(" Here " + ", ".join(["{}"] * len(first)) + ending, *first)


def bytes_panel(words: Sequence[str], encode: Callable[[str], bytes]) -> Panel:
    about = (
        "The model works on bytes, so that 256 pieces can spell any text. Each byte is written as "
        "one visible character, here above its value in hexadecimal."
    )
    text, bars = "".join(words), []
    for offset, end in end_to_end(words):
        for is_plain, run in groupby(
            range(offset, end), lambda at: spell(encode(text[at])) == text[at]
        ):
            places = list(run)
            if is_plain:
                bars.append(Bar(places[0], places[-1] + 1, text[places[0] : places[-1] + 1]))
                continue
            data = ((at, byte) for at in places for byte in encode(text[at]))
            bars += (Bar(at, at + 1, spell(bytes([b])), "new", f"{b:02X}") for at, b in data)

    respelled = list(dict.fromkeys(text[bar.start] for bar in bars if bar.look == "new"))
    note: Note = ()
    if wide := [character for character in respelled if len(encode(character)) > 1]:
        data_of_first = encode(wide[0])
        note += say(
            f"In UTF-8, {{}} takes {counted(len(data_of_first), 'byte')}, which are written {{}}. "
            "A piece may end between them. ",
            wide[0],
            listed(spell(data_of_first)),
        )
    if hidden := [character for character in respelled if character not in wide]:
        borrowed = spell(encode(hidden[0]))
        note += say("The byte of {} would not show, so it borrows {}. ", hidden[0], borrowed)
    note += say("A visible character of one byte stands for itself.")
    rows = [
        Row(say("{} → {}", c, spell(encode(c))), (encode(c).hex(" ").upper(),)) for c in respelled
    ]
    table = Table.of(("character", "bytes"), rows) if len(rows) > 1 else None
    return Panel("Bytes", about, [Step(text, highlighted(bars), note, table, rewrites=bool(rows))])
