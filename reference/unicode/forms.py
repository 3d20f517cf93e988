"""The tables of the normalization forms. They are Unicode 17's, as in `tokenizers` 1.0.

Korean syllables are in none of the mappings: see `hangul`.
"""

from functools import cache
from typing import Literal

from .ranges import Ranges, by_code_point, parsed
from .tables import mapping, table

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]


@cache
def decompositions(compatibility: bool) -> dict[int, str]:
    """Return what each code point comes apart into, all the way down."""
    canonical = mapping(table("17/forms")["canonical"])
    return canonical | mapping(table("17/forms")["compatibility"]) if compatibility else canonical


@cache
def composites() -> dict[str, str]:
    """Map each pair of characters that compose to the one that they make."""
    return {pair: chr(code) for code, pair in mapping(table("17/forms")["composites"]).items()}


def marks() -> dict[int, Ranges]:
    """Return the code points of each combining class but 0."""
    return {int(class_): parsed(ranges) for class_, ranges in table("17/combining_classes").items()}


@cache
def combining_classes() -> bytearray:
    return by_code_point(marks())


def unstable(form: Form) -> Ranges:
    """Return the code points that the form may change, move, or join to the one before."""
    return parsed(table("17/forms")[f"unstable in {form}"])
