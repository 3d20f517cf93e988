"""Spelling each word as its bytes, so that a vocabulary of 256 characters can take any text.

algorithms/byte_alphabet.py explains the spelling.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...algorithms.byte_alphabet import spell
from ..cutting import CutRule
from ..drawings.changes import bytes_panel
from ..drawings.panel import Panel
from ..segment import Segment
from .base import PreTokenizer


@dataclass(frozen=True)
class ByteLevel(PreTokenizer):
    encoding: Literal["utf-8", "latin-1"] = "utf-8"

    def apply(self, word: Segment) -> list[Segment]:
        data, origins = self._encode(word.text), word.origins
        if origins and len(data) > len(word.text):  # a character's bytes all share its origin
            origins = [o for o, c in zip(origins, word.text, strict=True) for _ in c.encode()]
        return [Segment(spell(data), origins, word.opens_text)]

    def _encode(self, text: str) -> bytes:
        if self.encoding == "latin-1" and (wide := next((c for c in text if c > "\xff"), None)):
            raise KeyError(
                f"{wide!r} (U+{ord(wide):04X}) is beyond Latin-1, which is all that Sapnous "
                "encodes; corrected=True reads text as UTF-8"
            )
        return text.encode(self.encoding)

    def cut_rule(self, later: CutRule | None) -> CutRule | None:
        if not later or self.encoding != "utf-8":
            return None

        def spelled(character: str) -> str:
            return spell(character.encode(errors="surrogatepass"))

        # Of a long run of letters, only Chinese and its like is common enough to be worth cutting.
        return lambda a, b: not a.isascii() and later(spelled(a)[-1], spelled(b)[0])

    def explain(self, words: Sequence[Segment]) -> list[Panel]:
        return [bytes_panel([word.text for word in words], self._encode)]
