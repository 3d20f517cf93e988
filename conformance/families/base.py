"""What the kit needs to know about one family of tokenizers. All else in it is the same for all."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence

from ..candidates.host import Calls

Peer = Callable[[bool], Calls]
"""Sets another library up from the model, with or without `parse_special`."""


class Family(ABC):
    """The stages are the reference's own functions, never second copies.

    `merge(split(normalize(text)))` is what the reference's engine gives for the text.
    """

    unknown_id: int | None = None
    splits_letters = False
    """Whether `split` cuts between letters of one script, as a dictionary does."""
    has_unicode_classes = False
    """Whether `split` depends on the Unicode version."""

    def normalize(self, text: str) -> str:
        return text

    def split(self, normalized: str) -> list[str]:
        """Cut into words, which joined are the normalized text again."""
        return [normalized] if normalized else []

    @abstractmethod
    def merge(self, words: Sequence[str]) -> list[int]:
        """Return the ids of these words, whether or not `split` would cut a text so."""

    @abstractmethod
    def piece(self, id_: int) -> str | None:
        """Return the vocabulary's spelling of an id, if it has the id."""

    @abstractmethod
    def surface(self, id_: int) -> bytes:
        """Return the text that a known id stands for, without the family's marks."""

    @abstractmethod
    def piece_texts(self) -> list[str]:
        """Return for each ordinary piece a text that it occurs in, the commonest first."""

    def hard_texts(self) -> Iterable[str]:
        """Yield texts for the family's own traps, such as this model's ties. It may never end."""
        return ()

    def peers(self) -> Mapping[str, Peer]:
        return {}
