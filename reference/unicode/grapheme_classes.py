"""The classes that the rules for grapheme clusters name: Unicode 17's, as in `tokenizers` 1.0."""

from functools import cache

from .ranges import Ranges, by_code_point, parsed
from .tables import table

# A letter for each class. Where two hold a character, the later one counts.
LETTERS = {
    "GCB=CR": "r",
    "GCB=LF": "n",
    "GCB=Control": "c",
    "GCB=Prepend": "p",
    "GCB=SpacingMark": "s",
    "GCB=Extend": "x",  # only the zero-width non-joiner is left here by the next three
    "InCB=Extend": "e",
    "InCB=Linker": "k",  # a virama, which ties two Indic consonants together
    "GCB=ZWJ": "z",  # the zero-width joiner
    "InCB=Consonant": "C",
    "Extended_Pictographic": "P",
    "GCB=Regional_Indicator": "R",  # half a flag
    "GCB=L": "L",  # Korean: a leading consonant,
    "GCB=V": "V",  # a vowel,
    "GCB=T": "T",  # a trailing consonant,
    "GCB=LV": "O",  # an open syllable,
    "GCB=LVT": "S",  # and a shut one
}


def grapheme_class(name: str) -> Ranges:
    return parsed(table("17/graphemes")[name])


@cache
def grapheme_classes() -> bytearray:
    """Return the letter of each code point's class, or 0 for an ordinary character."""
    return by_code_point({ord(letter): grapheme_class(name) for name, letter in LETTERS.items()})
