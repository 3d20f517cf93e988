r"""Grapheme clusters (UAX #29): the characters of a text as a reader sees them.

The text is spelled in classes, a letter for each character, and a pattern cuts that spelling.

>>> text = "e\u0301\r\n🇩🇪🇫🇷👩\u200d🚀क्षि"
>>> [end - start for start, end in clusters(text)]
[2, 2, 2, 2, 3, 4]
"""

import re
from collections.abc import Iterator

from ..unicode.grapheme_classes import grapheme_classes

# `grapheme_classes` has the meaning of each letter.
CLUSTER = re.compile(
    """
    rn | [rnc]                         # a line break or a control character stands alone
    | p*                               # signs that are written before their character
      (?: L* (?:V+|OV*|S) T* | L+ | T+ # a Korean syllable
        | RR                           # a flag
        | P (?:[xek]* z P)*            # pictures, with joiners between them
        | C (?:[ez]* k [ezk]* C)*      # Indic consonants, with linkers between them
        | [^rnc] )
      [xekzs]*                         # marks
    """,
    re.VERBOSE,
)


def clusters(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and the end of each."""
    return (cluster.span() for cluster in CLUSTER.finditer(text.translate(grapheme_classes())))
