"""The simplest model: a word is one piece of the vocabulary, or it is unknown."""

from dataclasses import dataclass

from ..tokens import Token
from .base import Model


@dataclass(frozen=True, eq=False, repr=False)
class WordLevelModel(Model):
    def tokenize(self, word: str) -> list[Token]:
        return self.look_up([word])
