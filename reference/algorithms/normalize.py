"""SentencePiece's normalizer: everything that happens to a text before it is cut into pieces.

SentencePiece has no notion of a word. A space is a character like any other, shown as `▁`, so
decoding can restore it. One more goes in front, so that the first word looks like the others.

>>> Normalizer().normalize(b"  Hello   world ")
'▁Hello▁world'
>>> Normalizer(collapse_spaces=False).normalize(b" Hello  world")
'▁▁Hello▁▁world'

The text is bytes, because the character map's rules are. At each place the first that fits wins:
the longest user-defined symbol, which stays as it is; the longest rule; one character; or, for a
byte that is not UTF-8, U+FFFD.

>>> [tuple(part) for part in Normalizer().parts("é ".encode() + b"\\xff")]
[(0, 0, '▁'), (0, 2, 'é'), (2, 3, '▁'), (3, 4, '�')]
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile
from typing import NamedTuple

from ..fork_safety import lazy
from .character_map import CharacterMap
from .trie import Trie

SPACE_MARK = "▁"


class Part(NamedTuple):
    """What the bytes from `start` to `end` became."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Normalizer:
    rules: CharacterMap | None = None
    symbols: frozenset[str] = frozenset()
    add_space: bool = True
    """SentencePiece's "dummy prefix"."""
    add_at_end: bool = False
    """For models whose pieces end with their space."""
    collapse_spaces: bool = True
    mark_spaces: bool = True

    def normalize(self, text: bytes) -> str:
        return "".join(part.text for part in self.parts(text))

    def parts(self, text: bytes) -> list[Part]:
        """Return the normalized text in parts, each with the place that it came from."""
        parts = list(self.mapped(text))
        if self.collapse_spaces:
            parts = list(dropwhile(lambda part: part.text == " ", parts))
        if not parts:
            return []
        first = parts[0].start
        if self.collapse_spaces:
            parts = list(_collapsed(parts))
        if self.add_space and not self.add_at_end:
            parts.insert(0, Part(first, first, " "))
        space = SPACE_MARK if self.mark_spaces else " "
        parts = [Part(start, end, new.replace(" ", space)) for start, end, new in parts if new]
        if self.collapse_spaces:
            _trim_end(parts, space)
        if self.add_space and self.add_at_end:
            parts.append(Part(len(text), len(text), space))
        return parts

    def mapped(self, text: bytes) -> Iterator[Part]:
        """Apply the rules, and leave the spaces alone."""
        start = 0
        while start < len(text):
            if symbol := self._symbol_trie.longest(text, start):
                part = Part(start, start + len(symbol), symbol.decode())
            elif self.rules and (rule := self.rules.longest_rule(text, start)):
                part = Part(start, rule.end, rule.replacement)
            else:
                part = _one_character(text, start)
            yield part
            start = part.end

    @lazy
    def _symbol_trie(self) -> Trie[bytes]:
        return Trie(symbol.encode() for symbol in self.symbols)


def _one_character(text: bytes, start: int) -> Part:
    character = text[start : start + 4].decode(errors="surrogateescape")[0]
    if "\udc80" <= character <= "\udcff":
        return Part(start, start + 1, "\ufffd")
    return Part(start, start + len(character.encode()), character)


def _collapsed(parts: list[Part]) -> Iterator[Part]:
    """Drop the spaces that a part starts with, if a space or nothing came before."""
    after_space = True
    for start, end, text in parts:
        if kept := text.lstrip(" ") if after_space else text:
            yield Part(start, end, kept)
            after_space = kept.endswith(" ")


def _trim_end(parts: list[Part], space: str) -> None:
    while parts and parts[-1].text.endswith(space):
        start, end, text = parts.pop()
        if kept := text.rstrip(space):
            parts.append(Part(start, end, kept))
