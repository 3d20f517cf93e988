"""Tables by code point, made at run time from the reference's own sources: `regex` and Python."""

import unicodedata
from array import array
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import regex

from ...reference.algorithms.added_tokens import WORD_CHARACTER
from ...reference.pipeline.normalizers import EachOf, UnicodeForm
from ..core import ffi, lib, utf8_strings

CODE_POINTS = 0x110000
PLANES = 17
BLOCK = 64


def every_code_point() -> str:
    """Return U+0000 to U+10FFFF in order, laid out as UTF-32, which is far quicker than `chr`."""
    data = bytearray(4 * PLANES << 16)
    data[0::4] = bytes(range(256)) * 256 * PLANES
    data[1::4] = b"".join(bytes([byte]) * 256 for byte in range(256)) * PLANES
    data[2::4] = b"".join(bytes([plane]) * 65536 for plane in range(PLANES))
    return data.decode("utf-32-le", "surrogatepass")


@cache
def _assigned() -> list[tuple[int, str]]:
    """Cut out the unassigned and private planes, which are six parts in seven of any search."""
    text = every_code_point()
    planes = [(start, text[start : start + 0x10000]) for start in range(0, CODE_POINTS, 0x10000)]
    return [plane for plane in planes if regex.search(r"[^\p{Cn}\p{Co}]", plane[1][:BLOCK])]


def _runs(members: str) -> Iterator[range]:
    pattern = regex.compile(f"{members}+")
    for start, plane in _assigned():
        yield from (
            range(start + run.start(), start + run.end()) for run in pattern.finditer(plane)
        )


def _table(classes: Mapping[str, int]) -> Any:
    """Give each code point the union of the flags of its classes."""
    table = ffi.new("uint8_t[]", CODE_POINTS)  # whose pages cost nothing until they are written
    entries = memoryview(ffi.buffer(table))
    for members, flags in classes.items():
        with_flags = bytes(entry | flags for entry in range(256))
        for run in _runs(members):
            part = slice(run.start, run.stop)
            entries[part] = bytes(entries[part]).translate(with_flags)
    return entries


@cache
def word_characters() -> Any:
    return _table({WORD_CHARACTER.pattern: 1})


@cache
def grapheme_classes() -> Any:
    breaks = {
        "Extend": lib.TM_EXTEND,
        "ZWJ": lib.TM_ZWJ,
        "SpacingMark": lib.TM_SPACING_MARK,
        "Prepend": lib.TM_PREPENDED,
        "Regional_Indicator": lib.TM_REGIONAL,
        "L": lib.TM_JAMO_L,
        "V": lib.TM_JAMO_V,
        "T": lib.TM_JAMO_T,
        "LV": lib.TM_HANGUL_LV,
        "LVT": lib.TM_HANGUL_LVT,
    }
    return _table(
        {rf"\p{{GCB={name}}}": class_ for name, class_ in breaks.items()}
        | {
            r"[\r\n\p{GCB=Control}]": lib.TM_BREAKS_ALWAYS,
            r"\p{Extended_Pictographic}": lib.TM_PICTOGRAPH,
            r"\p{InCB=Consonant}": lib.TM_CONSONANT,
            r"\p{InCB=Linker}": lib.TM_LINKER,
            r"\p{InCB=Extend}": lib.TM_CONJUNCT_EXTEND,
        }
    )


@cache
def each_of_tables(stage: EachOf) -> dict[str, Any]:
    mapping = ffi.new("uint16_t[]", CODE_POINTS)
    entry = lib.TM_SET_APART if "{}" in stage.replacement else lib.TM_FIRST_REPLACEMENT
    for run in stage.ranges:
        ffi.memmove(mapping + run.start, entry.to_bytes(2, "little") * len(run), 2 * len(run))
    return {"mapping": ffi.buffer(mapping), "replacements": utf8_strings([stage.replacement])}


@cache
def lowercase_tables() -> dict[str, Any]:
    return _map_tables(_changed_by(str.lower))


@cache
def form_tables(stage: UnicodeForm) -> dict[str, Any]:
    apart = "NFKD" if "K" in stage.form else "NFD"
    decompositions = _changed_by(UnicodeForm(apart).normalize)  # type: ignore[arg-type]
    pairs = {} if stage.form == apart else _compositions()
    seconds = {second for _, second in pairs}
    unstable = seconds | {
        c for c, parts in decompositions.items() if parts[0] in seconds or stage.normalize(c) != c
    }
    classes = ffi.new("uint8_t[]", CODE_POINTS)
    for character in unstable:
        classes[ord(character)] = lib.TM_UNSTABLE_STARTER
    for _, plane in _assigned():
        for mark in filter(unicodedata.combining, plane):
            classes[ord(mark)] = unicodedata.combining(mark)
    packed = sorted(ord(a) << 42 | ord(b) << 21 | ord(c) for (a, b), c in pairs.items())
    return _map_tables(decompositions) | {
        "classes": ffi.buffer(classes),
        "compositions": array("Q", packed),
    }


def _compositions() -> dict[tuple[str, str], str]:
    composed = UnicodeForm("NFC").normalize
    pairs = {}
    for character, parts in _changed_by(UnicodeForm("NFD").normalize).items():
        if composed(character) == character:
            listed = [chr(int(code, 16)) for code in unicodedata.decomposition(character).split()]
            first, second = listed or (composed(parts[:-1]), parts[-1])  # Hangul is not listed
            pairs[first, second] = character
    return pairs


def _changed_by(change: Callable[[str], str]) -> dict[str, str]:
    blocks = (plane[at : at + BLOCK] for _, plane in _assigned() for at in range(0, 0x10000, BLOCK))
    candidates = "".join(block for block in blocks if change(block) != block)
    return {c: new for c, new in zip(candidates, map(change, candidates), strict=True) if new != c}


def _map_tables(replacements: Mapping[str, str]) -> dict[str, Any]:
    mapping = ffi.new("uint16_t[]", CODE_POINTS)
    for entry, character in enumerate(replacements, start=lib.TM_FIRST_REPLACEMENT):
        mapping[ord(character)] = entry
    return {"mapping": ffi.buffer(mapping), "replacements": utf8_strings(replacements.values())}
