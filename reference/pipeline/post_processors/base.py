"""What a post-processor is."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from ..cutting import CutRule
from ..drawings.notes import say
from ..drawings.panel import Panel
from ..drawings.tokens import token_steps
from ..stage import Stage
from ..tokens import Token

if TYPE_CHECKING:
    from ..pipeline import Pipeline


class PostProcessor(Stage, ABC):
    @abstractmethod
    def apply(self, tokens: list[Token]) -> list[Token]:
        """Take the tokens of one segment, and return those that are left."""

    def cut_rule(self, rule: CutRule, pipeline: "Pipeline") -> CutRule | None:
        """Narrow the rule of the pipeline's pre-tokenizers and model."""
        return None

    def explain(self, text: str, tokens: list[Token]) -> Panel:
        """Draw what becomes of the tokens, whose places are in `text`."""
        note = say("The post-processor {} changes the pieces.", type(self).__name__)
        steps = token_steps(text, tokens, self.apply(tokens), note)
        return Panel("Afterwards", "The pieces of all words are looked at together.", steps)
