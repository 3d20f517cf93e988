"""SentencePiece gives one id for a whole run of unknown text, even across the ends of words.

>>> FuseUnknown(0).apply([Token("<unk>", 0, 0, 1), Token("<unk>", 0, 1, 2)])
[Token(piece='<unk>', id=0, start=0, end=2, word=-1)]
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..cutting import CutRule
from ..drawings.notes import say
from ..drawings.panel import Panel
from ..drawings.tokens import token_steps
from ..tokens import Token
from .base import PostProcessor

if TYPE_CHECKING:
    from ..pipeline import Pipeline


@dataclass(frozen=True)
class FuseUnknown(PostProcessor):
    unknown_id: int

    def apply(self, tokens: list[Token]) -> list[Token]:
        fused: list[Token] = []
        for token in tokens:
            if fused and fused[-1].id == token.id == self.unknown_id:
                fused[-1] = fused[-1]._replace(end=token.end)
            else:
                fused.append(token)
        return fused

    def cut_rule(self, rule: CutRule, pipeline: "Pipeline") -> CutRule | None:
        # A token on one side must be known, whatever else stands there. That is so if `a` or `b` is
        # a piece, in a model that can be cut within a word and so builds on its characters.
        model = pipeline.model
        if pipeline.pre_tokenizers:
            return None
        return lambda a, b: (a in model.vocab or b in model.vocab) and rule(a, b)

    def explain(self, text: str, tokens: list[Token]) -> Panel:
        note = say("Unknown pieces in a row become one, however many characters they stand for.")
        steps = token_steps(text, tokens, self.apply(tokens), note)
        return Panel("Unknown", "A run of text that the vocabulary lacks gets a single id.", steps)
