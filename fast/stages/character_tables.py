"""What the normalizers look up by code point, from the frozen data in reference/unicode/.

C is given ranges, from which it fills a small table: see csrc/normalizers/code_table.h.
"""

from array import array
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import chain, count, repeat

from ...reference.pipeline.normalizers import EachOf
from ...reference.unicode import components, forms
from ...reference.unicode.grapheme_classes import grapheme_class
from ...reference.unicode.ranges import Ranges
from ..core import Tables, lib, uint32s, utf8_strings

GRAPHEME_CLASSES = {
    "GCB=CR": lib.TM_BREAKS_ALWAYS,
    "GCB=LF": lib.TM_BREAKS_ALWAYS,
    "GCB=Control": lib.TM_BREAKS_ALWAYS,
    "GCB=Extend": lib.TM_EXTEND,
    "GCB=ZWJ": lib.TM_ZWJ,
    "GCB=SpacingMark": lib.TM_SPACING_MARK,
    "GCB=Prepend": lib.TM_PREPENDED,
    "GCB=Regional_Indicator": lib.TM_REGIONAL,
    "GCB=L": lib.TM_JAMO_L,
    "GCB=V": lib.TM_JAMO_V,
    "GCB=T": lib.TM_JAMO_T,
    "GCB=LV": lib.TM_HANGUL_LV,
    "GCB=LVT": lib.TM_HANGUL_LVT,
    "Extended_Pictographic": lib.TM_PICTOGRAPH,
    "InCB=Consonant": lib.TM_CONSONANT,
    "InCB=Linker": lib.TM_LINKER,
    "InCB=Extend": lib.TM_CONJUNCT_EXTEND,
}


def each_of_tables(stage: EachOf) -> Tables:
    entry = lib.TM_SET_APART if "{}" in stage.replacement else lib.TM_FIRST_REPLACEMENT
    replacements = utf8_strings([stage.replacement])
    return {"mapping": _by_range(stage.ranges, entry), "replacements": replacements}


@cache
def lowercase_tables(version: components.Version) -> Tables:
    return _mapping_tables(components.lowercase(version))


@cache
def form_tables(form: forms.Form) -> Tables:
    marks = forms.combining_classes(form)
    unstable = _by_range(forms.unstable(form), lib.TM_UNSTABLE)
    pairs = forms.composites(form).items()
    packed = sorted(ord(two[0]) << 42 | ord(two[1]) << 21 | ord(one) for two, one in pairs)
    return {
        **_mapping_tables(forms.decompositions(form)),
        "classes": _by_code(marks, marks.values()) + unstable,
        "compositions": array("Q", packed),
    }


@cache
def grapheme_table() -> bytes:
    classes = GRAPHEME_CLASSES.items()
    return b"".join(_by_range(grapheme_class(name), entry) for name, entry in classes)


def _mapping_tables(replacements: Mapping[int, str]) -> Tables:
    return {
        "mapping": _by_code(replacements, count(lib.TM_FIRST_REPLACEMENT)),
        "replacements": utf8_strings(replacements.values()),
    }


def _by_range(ranges: Ranges, entry: int) -> bytes:
    return _triples([run.start for run in ranges], [run.stop for run in ranges], repeat(entry))


def _by_code(codes: Collection[int], entries: Iterable[int]) -> bytes:
    return _triples(codes, [code + 1 for code in codes], entries)


def _triples(starts: Iterable[int], ends: Iterable[int], entries: Iterable[int]) -> bytes:
    return bytes(uint32s(chain.from_iterable(zip(starts, ends, entries, strict=False))))
