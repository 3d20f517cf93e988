"""What a post-processor is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..cutting import CutRule
from ..drawings.panel import Panel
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

    def explain(self, before: Sequence[Token], after: Sequence[Token]) -> list[Panel]:
        """Draw how these tokens became those."""
        return []
