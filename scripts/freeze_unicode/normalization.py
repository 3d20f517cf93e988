"""Write reference/unicode/data/17/, for the normalization forms and for grapheme clusters.

The facts are those of the Unicode Character Database 17.0, which two packages carry:

    pip install unicodedata2==17.0.1 regex==2025.11.3
"""

import sys
from collections import defaultdict

import regex
import unicodedata2 as ucd
from writing import CHARACTERS, as_mapping, as_ranges, write_table

from tokenmirror.reference.unicode.hangul import SYLLABLE, TRAILS, VOWELS

SOURCE = "From the Unicode Character Database 17.0, by scripts/freeze_unicode/normalization.py."
ASSIGNED = [c for c in CHARACTERS if ucd.category(c) != "Cn"]
LISTED = [c for c in ASSIGNED if not SYLLABLE.match(c)]  # Hangul goes by arithmetic
BREAKS = "CR LF Control Extend ZWJ SpacingMark Prepend Regional_Indicator L V T LV LVT"


def combining_classes() -> dict[str, str]:
    marks = defaultdict(list)
    for mark in filter(ucd.combining, LISTED):
        marks[ucd.combining(mark)].append(mark)
    return {str(class_): as_ranges(marks[class_]) for class_ in sorted(marks)}


def pairs() -> dict[str, str]:
    """Return the two characters that each composite is made of."""
    return {
        c: "".join(chr(int(code, 16)) for code in ucd.decomposition(c).split())
        for c in LISTED
        if ucd.normalize("NFC", c) == c != ucd.normalize("NFD", c)
    }


def decompositions(form: str, unlike: dict[str, str]) -> dict[str, str]:
    return {c: parts for c in LISTED if (parts := ucd.normalize(form, c)) != unlike.get(c, c)}


def unstable(form: str) -> str:
    """Return what the form may change, or join to the character before."""
    seconds = {pair[1] for pair in pairs().values()} | set(map(chr, [*VOWELS, *TRAILS]))

    def is_unstable(character: str) -> bool:
        first = ucd.normalize(form.replace("C", "D"), character)[0]
        joins = form.endswith("C") and first in seconds
        return joins or ucd.normalize(form, character) != character

    return as_ranges(filter(is_unstable, ASSIGNED))


def grapheme_classes() -> dict[str, str]:
    names = [f"GCB={name}" for name in BREAKS.split()]
    names += "Extended_Pictographic", "InCB=Consonant", "InCB=Extend", "InCB=Linker"
    text = "".join(CHARACTERS)
    return {name: as_ranges(regex.findall(rf"\p{{{name}}}", text)) for name in names}


def main() -> None:
    if ucd.unidata_version != "17.0.0" or regex.findall(r"\P{Cn}", "".join(CHARACTERS)) != ASSIGNED:
        sys.exit(__doc__)
    canonical = decompositions("NFD", unlike={})
    forms = {
        "canonical": as_mapping(canonical),
        "composites": as_mapping(pairs()),
    }
    forms |= {f"unstable in {form}": unstable(form) for form in ("NFC", "NFD", "NFKC", "NFKD")}
    write_table("17/forms", SOURCE, forms)
    compatibility = as_mapping(decompositions("NFKD", unlike=canonical))
    write_table("17/compatibility", SOURCE, {"compatibility": compatibility})
    write_table("17/combining_classes", SOURCE, combining_classes())
    write_table("17/graphemes", SOURCE, grapheme_classes())


if __name__ == "__main__":
    main()
