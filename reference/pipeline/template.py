"""What `add_special` puts around a text, such as BERT's `[CLS]` and `[SEP]`."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple, Self

from .tokens import Entry, Token


class Slot(NamedTuple):
    """One place in a template."""

    content: Entry | Literal["A", "B"]
    """A token to add, or all the tokens of the first or the second text."""
    type_id: int = 0
    """It tells a model such as BERT which text a token belongs to."""


@dataclass(frozen=True)
class Template:
    """An entry whose piece is "" has an id that the vocabulary lacks, and cannot be decoded."""

    before: tuple[Entry, ...] = ()
    after: tuple[Entry, ...] = ()
    _: KW_ONLY
    type_ids: tuple[int, ...] = ()
    """For each of `before`, the text and each of `after`. If there are none, all are 0."""
    pair: tuple[Slot, ...] | None = None
    """The template for two texts, if the model has one. Each text is in it once."""
    trim_offsets: bool = False
    """Whether the offsets of `tokenizers` leave out the spaces at a token's ends. Spans don't."""
    add_prefix_space: bool = False
    """Whether `trim_offsets` keeps a single space at the start of the first token."""

    @classmethod
    def of_bert(cls, opening: Entry, separator: Entry) -> Self:
        """`[CLS] A [SEP]`, which a pair follows with `B [SEP]` of type 1."""
        first = Slot(opening), Slot("A"), Slot(separator)
        return cls((opening,), (separator,), pair=(*first, Slot("B", 1), Slot(separator, 1)))

    @property
    def single(self) -> tuple[Slot, ...]:
        """The template for one text, in the form of `pair`."""
        slots = [*map(Slot, self.before), Slot("A"), *map(Slot, self.after)]
        type_ids = self.type_ids or [0] * len(slots)
        return tuple(s._replace(type_id=t) for s, t in zip(slots, type_ids, strict=True))

    @property
    def for_pair(self) -> tuple[Slot, ...]:
        """A model with no `pair` gets each text in its single template, the second of type 1."""
        second = (Slot("B" if content == "A" else content, 1) for content, _ in self.single)
        return self.pair or (*self.single, *second)

    def around(self, tokens: list[Token], text_length: int) -> list[Token]:
        """What is added stands for no characters, at the start or at the end of the text."""
        before = (Token(*entry, 0, 0) for entry in self.before)
        after = (Token(*entry, text_length, text_length) for entry in self.after)
        return [*before, *tokens, *after]
