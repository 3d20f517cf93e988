"""SentencePiece's normalizer as a stage. algorithms/normalize.py explains it."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...algorithms import normalize as algorithm
from ..cutting import CutRule, pairs_in
from ..drawings.notes import Note, say
from ..segment import Edit
from .base import Normalizer
from .map_reach import MapReach


@dataclass(frozen=True)
class SentencePieceNormalizer(Normalizer):
    """It reads bytes. One that is not UTF-8 comes to it as Python's `surrogateescape` has it."""

    settings: algorithm.Normalizer

    def edits(self, text: str) -> Iterator[Edit]:
        # The algorithm counts bytes, and leaves out what it drops.
        owner = [at for at, character in enumerate(text) for _ in _as_bytes(character)]
        owner.append(len(text))
        done = 0
        for first_byte, end_byte, new in self.settings.parts(_as_bytes(text)):
            start = owner[first_byte]
            end = owner[end_byte - 1] + 1 if end_byte > first_byte else start
            if done < start:
                yield Edit(done, start, "")
            if start < done or new != text[start:end]:  # a rule can end inside a character
                yield Edit(start, end, new)
            done = end
        yield Edit(done, len(text), "")

    def describe(self) -> Note:
        settings = self.settings
        where = "at the end" if settings.add_at_end else "in front"
        rules = [
            (settings.rules is not None, "A character map gives look-alikes one spelling."),
            (settings.collapse_spaces, "Spare spaces go."),
            (
                settings.mark_spaces,
                f"A space is written {algorithm.SPACE_MARK}, to be part of a piece.",
            ),
            (settings.add_space, f"One more goes {where}, so that every word has one."),
        ]
        return say(" ".join(rule for applies, rule in rules if applies))

    def cut_rule(self, later: CutRule) -> CutRule | None:
        settings = self.settings
        if settings.add_space and settings.add_at_end:  # which would be added to every chunk
            return None
        in_symbols = pairs_in(settings.symbols)
        reach = MapReach(settings.rules) if settings.rules else None
        space = algorithm.SPACE_MARK if settings.mark_spaces else " "

        # Such as a newline, which may be all that parts two lines of Chinese.
        turn_to_spaces = {
            character
            for character in "\t\n\r"
            if reach and reach.always_gives(character) == " "
            if not any(character in symbol for symbol in settings.symbols)
        }
        # No rule and no user-defined symbol reaches across, so both sides are normalized apart.
        # `a` stays as it is and is no space, so collapsing and trimming stop at it.
        return lambda a, b: (
            a not in (" ", algorithm.SPACE_MARK)
            and (a, b) not in in_symbols
            and later(a, space if b == " " or b in turn_to_spaces else b)
            and not (reach and reach.may_end_rule(a))
            and (not reach or b in turn_to_spaces or not reach.may_be_in_rule(b))
        )


def _as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
