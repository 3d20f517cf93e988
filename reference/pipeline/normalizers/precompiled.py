"""SentencePiece's character map, as `tokenizers` applies it.

sentencepiece takes the longest rule at each place. `tokenizers` goes by grapheme clusters, the
characters as a reader sees them. One of under six bytes is replaced whole by the *shortest* rule
that starts it. In any other, each character is looked up alone. So with the rules `ａ` → `a` and
`ａ` U+0301 → `á`, sentencepiece keeps the accent, and `tokenizers` loses it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import regex

from ...algorithms.character_map import CharacterMap
from ..cutting import CutRule, after_visible
from ..segment import Edit
from .base import Normalizer
from .unicode_form import is_inert

# Unicode 17's rules. `regex`'s own \X follows later ones, which join more in Indic scripts.
GRAPHEME = regex.compile(
    r"""
    \r\n | [\r\n\p{GCB=Control}]
    | \p{GCB=Prepend}*
      (?: \p{GCB=L}* (?: \p{GCB=V}+ | \p{GCB=LV} \p{GCB=V}* | \p{GCB=LVT} ) \p{GCB=T}*
        | \p{GCB=L}+ | \p{GCB=T}+
        | \p{GCB=Regional_Indicator}{2}
        | \p{Extended_Pictographic} (?: \p{GCB=Extend}*+ \u200d \p{Extended_Pictographic} )*
        | \p{InCB=Consonant}
          (?: (?: \p{InCB=Extend}*+ (?=\p{GCB=Extend}) \p{InCB=Linker} )++
              \p{InCB=Extend}*+ \p{InCB=Consonant} )*
        | [^\r\n\p{GCB=Control}] )
      [\p{GCB=Extend}\u200d\p{GCB=SpacingMark}]*
    """,
    regex.VERBOSE,
)
LONGEST_WHOLE = 5  # in bytes


@dataclass(frozen=True)
class Precompiled(Normalizer):
    rules: CharacterMap

    def edits(self, text: str) -> Iterator[Edit]:
        for cluster in GRAPHEME.finditer(text):
            data = cluster[0].encode()
            if len(data) <= LONGEST_WHOLE and (rule := self.rules.shortest_rule(data)):
                yield Edit(*cluster.span(), rule.replacement)
            elif len(cluster[0]) > 1:
                for at, character in enumerate(cluster[0], cluster.start()):
                    if rule := self.rules.shortest_rule(character.encode()):
                        yield Edit(at, at + 1, rule.replacement)

    def cut_rule(self, later: CutRule) -> CutRule | None:
        # A few signs take the next character into their cluster, where a rule could replace it.
        signs = (sign.encode() for sign in _prefix_signs())
        if any(self.rules.shortest_rule(s) or self.rules.starts_longer_rule(s) for s in signs):
            return None
        # A cluster that starts with a space may be replaced whole, by a longer rule.
        ends = "\n" if self.rules.starts_longer_rule(b" ") else " \n"
        new = self.normalize
        return after_visible(
            lambda a, b: (
                is_inert(a) and new(a) == a and b in ends and new(b) != "" and later(a, new(b)[0])
            )
        )


@cache
def _prefix_signs() -> list[str]:
    return regex.findall(r"\p{Grapheme_Cluster_Break=Prepend}", "".join(map(chr, range(0x20000))))
