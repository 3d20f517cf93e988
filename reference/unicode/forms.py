"""The tables of the normalization forms. Korean syllables are in no mapping: see `hangul`.

Unicode never changes how an assigned character is normalized. So an older version's tables are the
newest ones, less the characters that came later:

>>> decompositions(Form("NFKD"))[ord("㋿")], ord("㋿") in decompositions(Form("NFKD", version=9))
('令和', False)
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeVar

from .properties import ranges_of
from .ranges import Ranges, contains, parsed
from .tables import mapping, table

FormName = Literal["NFC", "NFD", "NFKC", "NFKD"]
Version = Literal[9, 17]
"""Of Unicode. `tokenizers` 0.23 follows 9, and 1.0 follows 17."""
NEWEST: Version = 17

_Value = TypeVar("_Value")


class Form(NamedTuple):
    name: FormName
    version: Version = NEWEST

    @property
    def composes(self) -> bool:
        return self.name.endswith("C")


def decompositions(form: Form) -> Mapping[int, str]:
    """Return what each code point comes apart into, all the way down."""
    parts = mapping(table("17/forms")["canonical"])
    if "K" in form.name:
        parts |= mapping(table("17/compatibility")["compatibility"])
    return _assigned_in(form.version, parts)


def composites(form: Form) -> Mapping[str, str]:
    """Map each pair of characters that compose to the one that they make."""
    pairs = mapping(table("17/forms")["composites"]) if form.composes else {}
    return {pair: chr(code) for code, pair in _assigned_in(form.version, pairs).items()}


def combining_classes(form: Form) -> Mapping[int, int]:
    """Return the class of each code point whose class is not 0."""
    listed = table("17/combining_classes").items()
    classes = {code: int(n) for n, ranges in listed for run in parsed(ranges) for code in run}
    return _assigned_in(form.version, classes)


def unstable(form: Form) -> Ranges:
    """Return the code points that the form may change, or join to the one before."""
    return parsed(table("17/forms")[f"unstable in {form.name}"])


def _assigned_in(version: Version, by_code: dict[int, _Value]) -> dict[int, _Value]:
    if version == NEWEST:
        return by_code
    assigned = ranges_of(f"age={version}.0")
    return {code: value for code, value in by_code.items() if contains(assigned, chr(code))}
