"""One row of a call, with the members of `tokenizers.Encoding`.

The real class holds all its lists from the start, and takes longer to make than our engine takes to
encode. This one makes each list when it is read, and becomes a real one only for its rarer methods.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import tokenizers

from ...fork_safety import lazy
from ...pipeline import Span
from .layout import Added, Template, Text, Windows, real_encoding
from .sequences import Sequences

Value = TypeVar("Value")

LOOK_UPS = (
    *("char_to_token", "char_to_word", "token_to_chars", "token_to_sequence", "token_to_word"),
    *("word_to_chars", "word_to_tokens"),
)


class Row:
    """The lists of a row, in the place of those that `tokenizers.Encoding` holds."""

    def __init__(
        self,
        sequences: Sequences,
        first: int,
        template: Template,
        windows: Sequence[Windows],
        numbers: Sequence[int] = (0, 0),
    ) -> None:
        """It has the sequence `first` and perhaps the next, each in its window of `numbers`."""
        self._sequences, self._first, self._template = sequences, first, template
        self._windows, self._numbers = windows, numbers
        self._bounds = list(map(Windows.bounds, windows, numbers))
        self.unpadded = template.added + sum([end - start for start, end in self._bounds])
        self._padding: Mapping[str, Any] = {}
        self._length = 0

    def pad(self, length: int, padding: Mapping[str, Any]) -> "Row":
        self._length, self._padding = length, padding
        return self

    def __len__(self) -> int:
        return max(self._length, self.unpadded)

    def _column(
        self, of_text: Callable[[Text, int, int], list[Value]], of_added: Callable[[Added], Value]
    ) -> list[Value]:
        column: list[Value] = []
        for part in self._template.parts:
            if isinstance(part, Added):
                column.append(of_added(part))
            elif column:
                column += of_text(part, *self._bounds[part.side])
            else:
                column = of_text(part, *self._bounds[part.side])
        if self._length <= self.unpadded:
            return column
        padding = self._padding
        pad = Added(padding["pad_id"], padding["pad_type_id"], padding["pad_token"])
        return self._padded(column, of_added(pad))

    def _padded(self, column: list[Value], value: Value) -> list[Value]:
        pads = [value] * (self._length - self.unpadded)
        return pads + column if self._padding["direction"] == "left" else column + pads

    @property
    def ids(self) -> list[int]:
        ids, first = self._sequences.ids, self._first
        return self._column(lambda text, a, b: ids[first + text.side][a:b], lambda added: added.id)

    @property
    def type_ids(self) -> list[int]:
        def of_text(text: Text, start: int, end: int) -> list[int]:
            return [text.later_type_id if self._numbers[text.side] else text.type_id] * (
                end - start
            )

        return self._column(of_text, lambda added: added.type_id)

    @property
    def attention_mask(self) -> list[int]:
        ones = [1] * self.unpadded
        return self._padded(ones, 0) if self._padding else ones

    @property
    def special_tokens_mask(self) -> list[int]:
        return self._column(lambda _, start, end: [0] * (end - start), lambda _: 1)

    @property
    def tokens(self) -> list[str]:
        tokens, first = self._sequences.tokens, self._first
        return self._column(lambda text, a, b: tokens(first + text.side, a, b), lambda t: t.token)

    @property
    def word_ids(self) -> list[int | None]:
        def of_text(text: Text, start: int, end: int) -> list[Any]:
            return self._sequences.word_ids(self._first + text.side, start, end)

        return self._column(of_text, lambda _: None)

    @property
    def offsets(self) -> list[Span]:
        def of_text(text: Text, start: int, end: int) -> list[Span]:
            sequence, template = self._first + text.side, self._template
            if template.trims:
                return self._sequences.trimmed_offsets(sequence, start, end, template.spares_prefix)
            return self._sequences.offsets(sequence, start, end)

        return self._column(of_text, lambda _: (0, 0))

    @property
    def sequence_ids(self) -> list[int | None]:
        if not self._template.marks_sequences:
            return list(self.for_look_ups.sequence_ids)
        return self._column(lambda text, start, end: [text.side] * (end - start), lambda _: None)

    @property
    def n_sequences(self) -> int:
        return len(self._windows) if self._template.marks_sequences else len(self._ranges) or 1

    @property
    def _ranges(self) -> dict[int, dict[str, int]]:
        """Where each text lies in the row, as far as the real class would know."""
        ranges = {}
        place = len(self) - self.unpadded if self._padding.get("direction") == "left" else 0
        for part in self._template.parts:
            start, end = (0, 1) if isinstance(part, Added) else self._bounds[part.side]
            if isinstance(part, Text) and (
                self._template.marks_sequences
                or (len(self._windows) == 2 and not self._numbers[part.side])
            ):
                ranges[part.side] = {"start": place, "end": place + end - start}
            place += end - start
        return ranges

    @property
    def overflowing(self) -> list["Row"]:
        """Every other choice of windows, for the texts of which this row has the first."""

        def later(side: int) -> Iterable[int]:
            is_open = side < len(self._windows) and not self._numbers[side]
            return range(1, self._windows[side].total if is_open else 0)

        one = next(part.side for part in self._template.parts if isinstance(part, Text))
        own, other = self._numbers[one], self._numbers[1 - one]
        choices = [(a, b) for a in later(one) for b in (other, *later(1 - one))]
        choices += [(own, b) for b in later(1 - one)]
        common = self._sequences, self._first, self._template, self._windows
        return [
            Row(*common, choice[::-1] if one else choice).pad(self._length, self._padding)
            for choice in choices
        ]

    def fields(self, *, whole: bool) -> dict[str, Any]:
        """Return the state of a real one. Look-ups need neither its tokens nor its overflow."""
        names = "ids", "type_ids", "offsets", "special_tokens_mask", "attention_mask"
        return {name: getattr(self, name) for name in names} | {
            "words": self.word_ids,
            "sequence_ranges": self._ranges,
            "tokens": self.tokens if whole else [""] * len(self),
            "overflowing": [row.fields(whole=True) for row in self.overflowing] if whole else [],
        }

    @lazy
    def for_look_ups(self) -> Any:
        return real_encoding(self.fields(whole=False))


def _passed_on(name: str) -> property:
    return property(lambda self: getattr(self._row, name))


class Encoding:
    """What a backend gives for a text. It pickles and copies as a `tokenizers.Encoding`."""

    __slots__ = ("_row",)

    def __init__(self, row: Row) -> None:
        self._row: Any = row
        """The real class takes its place once that is needed, since `pad` and its kin change it."""

    ids, type_ids, tokens, offsets = map(_passed_on, ("ids", "type_ids", "tokens", "offsets"))
    attention_mask, n_sequences = map(_passed_on, ("attention_mask", "n_sequences"))
    word_ids, sequence_ids = map(_passed_on, ("word_ids", "sequence_ids"))
    special_tokens_mask = _passed_on("special_tokens_mask")

    @property
    def overflowing(self) -> list[Any]:
        return [Encoding(row) if isinstance(row, Row) else row for row in self._row.overflowing]

    def real(self) -> Any:
        if isinstance(row := self._row, Row):
            self._row = real_encoding(row.fields(whole=True))
        return self._row

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(tokenizers.Encoding, name):
            raise AttributeError(f"an Encoding has no attribute {name!r}")
        if name in LOOK_UPS and isinstance(row := self._row, Row):
            return getattr(row.for_look_ups, name)
        return getattr(self.real(), name)

    def __len__(self) -> int:
        return len(self._row)

    def __repr__(self) -> str:
        return repr(self.real())

    def __reduce__(self) -> Any:
        row = self._row
        state = (
            json.dumps(row.fields(whole=True)).encode()
            if isinstance(row, Row)
            else row.__getstate__()
        )
        return tokenizers.Encoding, (), state

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """For `isinstance`, with which transformers tells one encoding from a list of them."""
        return tokenizers.Encoding
