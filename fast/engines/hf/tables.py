"""Tables by code point, made at run time from the reference's own sources: `regex` and Python."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import regex

from ....reference.algorithms import bert_text, delimit
from ....reference.algorithms.flagged_tokens import WORD_CHARACTER
from ....reference.algorithms.rewrite import EachOf, UnicodeForm
from ...core import ffi, lib
from ...segmenter import utf8_strings
from ...unicode_classes import every_code_point

CODE_POINTS = 0x110000
BLOCK = 64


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
    return table


@cache
def word_characters() -> Any:
    return _table({WORD_CHARACTER.pattern: 1})


@cache
def pattern_classes() -> Any:
    return _table(
        {
            r"\s": lib.TM_IS_WHITE,
            r"\p{N}": lib.TM_IS_NUMBER,
            r"\p{L}": lib.TM_IS_LETTER,
            delimit.UPPER: lib.TM_IS_UPPER,
            delimit.LOWER: lib.TM_IS_LOWER,
        }
    )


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
def bert_classes(drops_controls: bool, sets_chinese_apart: bool) -> Any:
    """For text that these steps of the normalizer have yet to see."""
    classes = [
        (list(_runs(r"\s")), lib.TM_WHITESPACE),
        (list(_runs(delimit.PUNCTUATION.pattern)), lib.TM_OTHER),
        (bert_text.DROP_CONTROLS.ranges if drops_controls else [], lib.TM_LETTER),
        (bert_text.SET_CHINESE_APART.ranges if sets_chinese_apart else [], lib.TM_NUMBER),
    ]
    table = bytearray([lib.TM_LETTER]) * CODE_POINTS
    for runs, class_ in classes:
        for run in runs:
            table[run.start : run.stop] = bytes([class_]) * len(run)
    return ffi.from_buffer("uint8_t[]", table)


@cache
def each_of_fields(step: EachOf) -> dict[str, Any]:
    fates = ffi.new("uint16_t[]", CODE_POINTS)
    fate = lib.TM_SET_APART if "{}" in step.template else lib.TM_FIRST_REPLACEMENT
    for run in step.ranges:
        ffi.memmove(fates + run.start, fate.to_bytes(2, "little") * len(run), 2 * len(run))
    return {"fates": fates, "replacements": utf8_strings([step.template])}


@cache
def lowercase_fields() -> dict[str, Any]:
    return _map_fields(_changed_by(str.lower))


@cache
def form_fields(step: UnicodeForm) -> dict[str, Any]:
    apart = "NFKD" if "K" in step.form else "NFD"
    decompositions = _changed_by(UnicodeForm(apart).of)  # type: ignore[arg-type]
    pairs = {} if step.form == apart else _compositions()
    seconds = {second for _, second in pairs}
    unstable = seconds | {
        c for c, parts in decompositions.items() if parts[0] in seconds or step.of(c) != c
    }
    classes = ffi.new("uint8_t[]", CODE_POINTS)
    for character in unstable:
        classes[ord(character)] = lib.TM_UNSTABLE_STARTER
    for _, plane in _assigned():
        for mark in filter(unicodedata.combining, plane):
            classes[ord(mark)] = unicodedata.combining(mark)
    packed = sorted(ord(a) << 42 | ord(b) << 21 | ord(c) for (a, b), c in pairs.items())
    return _map_fields(decompositions) | {
        "classes": classes,
        "compositions": ffi.new("uint64_t[]", packed),
        "composition_count": len(packed),
    }


def _compositions() -> dict[tuple[str, str], str]:
    composed = UnicodeForm("NFC").of
    pairs = {}
    for character, parts in _changed_by(UnicodeForm("NFD").of).items():
        if composed(character) == character:
            listed = [chr(int(code, 16)) for code in unicodedata.decomposition(character).split()]
            first, second = listed or (composed(parts[:-1]), parts[-1])  # Hangul is not listed
            pairs[first, second] = character
    return pairs


def _changed_by(change: Callable[[str], str]) -> dict[str, str]:
    blocks = (plane[at : at + BLOCK] for _, plane in _assigned() for at in range(0, 0x10000, BLOCK))
    candidates = "".join(block for block in blocks if change(block) != block)
    return {c: new for c, new in zip(candidates, map(change, candidates), strict=True) if new != c}


def _map_fields(replacements: Mapping[str, str]) -> dict[str, Any]:
    fates = ffi.new("uint16_t[]", CODE_POINTS)
    for fate, character in enumerate(replacements, start=lib.TM_FIRST_REPLACEMENT):
        fates[ord(character)] = fate
    return {"fates": fates, "replacements": utf8_strings(replacements.values())}
