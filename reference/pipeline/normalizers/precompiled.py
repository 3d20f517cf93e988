"""SentencePiece's character map, as `tokenizers` applies it.

sentencepiece takes the longest rule at each place. `tokenizers` goes by grapheme clusters, the
characters as a reader sees them. One of under six bytes is replaced whole by the *shortest* rule
that starts it. In any other, each character is looked up alone. So with the rules `ａ` → `a` and
`ａ` U+0301 → `á`, sentencepiece keeps the accent, and `tokenizers` loses it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ...algorithms.character_map import CharacterMap
from ...algorithms.graphemes import clusters
from ...unicode.grapheme_classes import grapheme_class, grapheme_classes
from ..cutting import CutRule, after_visible
from ..drawings.notes import Note, say
from ..segment import Edit
from .base import Normalizer

LONGEST_WHOLE = 5  # in bytes


@dataclass(frozen=True)
class Precompiled(Normalizer):
    rules: CharacterMap

    def edits(self, text: str) -> Iterator[Edit]:
        for start, end in clusters(text):
            data = text[start:end].encode()
            if len(data) <= LONGEST_WHOLE and (rule := self.rules.shortest_rule(data)):
                yield Edit(start, end, rule.replacement)
            elif end - start > 1:
                for at, character in enumerate(text[start:end], start):
                    if rule := self.rules.shortest_rule(character.encode()):
                        yield Edit(at, at + 1, rule.replacement)

    def describe(self) -> Note:
        return say("The model's character map gives characters that mean the same one spelling.")

    def cut_rule(self, later: CutRule) -> CutRule | None:
        # A few signs take the next character into their cluster, where a rule could replace it.
        signs = (chr(code).encode() for run in grapheme_class("GCB=Prepend") for code in run)
        if any(self.rules.shortest_rule(s) or self.rules.starts_longer_rule(s) for s in signs):
            return None
        # A cluster that starts with a space may be replaced whole, by a longer rule.
        ends = "\n" if self.rules.starts_longer_rule(b" ") else " \n"
        new = self.normalize
        return after_visible(
            lambda a, b: (
                b in ends and _is_plain(a) and new(a) == a and new(b) != "" and later(a, new(b)[0])
            )
        )


def _is_plain(character: str) -> bool:
    """Say whether no rule for clusters names it, so that it does not join the one before."""
    return not grapheme_classes()[ord(character)]
