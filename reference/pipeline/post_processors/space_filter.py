"""CPM-2 drops the space between two pieces that are not Chinese. See algorithms/space_filter.py."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...algorithms.space_filter import is_dropped
from ..cutting import CutRule
from ..drawings.notes import say
from ..drawings.panel import Panel
from ..drawings.tokens import token_steps
from ..pre_tokenizers import pre_tokenize
from ..segment import Segment
from ..tokens import Token
from .base import PostProcessor

if TYPE_CHECKING:
    from ..pipeline import Pipeline


@dataclass(frozen=True, eq=False, repr=False)
class SpaceFilter(PostProcessor):
    space: str
    spaced: frozenset[str]
    """The pieces between which a space goes without saying."""

    def apply(self, tokens: list[Token]) -> list[Token]:
        pieces, spaced = [token.piece for token in tokens], self.spaced.__contains__
        return [t for at, t in enumerate(tokens) if not is_dropped(pieces, at, self.space, spaced)]

    def cut_rule(self, rule: CutRule, pipeline: "Pipeline") -> CutRule:
        def has_space(text: str) -> bool:
            words = pre_tokenize([Segment(text)], pipeline.pre_tokenizers)
            tokens = (token for word in words for token in pipeline.model.tokenize(word.text))
            return any(token.piece == self.space for token in tokens)

        # A space is judged by its two neighbours. jieba allows a cut only where `a` is a word by
        # itself, or ends CRLF. If that word has no space, it shields the left side, and the right
        # side sees only whether it is Chinese, which `a` decides.
        return lambda a, b: rule(a, b) and not has_space("\r\n\n" if a == "\n" else a)

    def explain(self, text: str, tokens: list[Token]) -> Panel:
        about = "English would spend every second id on a space, so this model leaves some out."
        note = say(
            "Between two pieces that are not Chinese, {} is dropped. Decoding puts a space between "
            "any two such pieces.",
            self.space,
        )
        return Panel("Spaces", about, token_steps(text, tokens, self.apply(tokens), note))
