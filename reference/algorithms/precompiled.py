"""SentencePiece's character map, as `tokenizers` applies it.

sentencepiece takes the longest rule at each place. `tokenizers` goes by grapheme clusters, the
characters as a reader sees them. One of under six bytes is replaced whole by the *shortest* rule
that starts it. In any other, each character is looked up alone. So with the rules `ａ` → `a` and
`ａ` U+0301 → `á`, sentencepiece keeps the accent, and `tokenizers` loses it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from .character_map import CharacterMap
from .rewrite import Edit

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
class Precompiled:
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
