"""The normalizer that `tokenizers` calls ByteLevel. algorithms/byte_alphabet.py has the spelling.

>>> SpellBytes().normalize("a é")
'aĠÃ©'
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ...algorithms.byte_alphabet import spell
from ..cutting import CutRule
from ..drawings.notes import Note, say
from ..segment import Edit
from .base import Normalizer, rule_by_character


@dataclass(frozen=True)
class SpellBytes(Normalizer):
    """Later stages see the spelling as any other text: to them, `Ġ` is a letter."""

    def edits(self, text: str) -> Iterator[Edit]:
        for at, character in enumerate(text):
            if (spelled := spell(character.encode())) != character:
                yield Edit(at, at + 1, spelled)

    def describe(self) -> Note:
        return say("Each byte of the text's UTF-8 is written as one visible character.")

    def cut_rule(self, later: CutRule) -> CutRule:
        return rule_by_character(self, later)
