"""The frozen properties against the regex engines of `tokenizers` and tiktoken.

Most of these try the ends of ranges. scripts/compare_unicode.py tries every code point.
"""

import unicodedata
from collections import defaultdict

import pytest
from unicode_probes import (
    EVERY_CHARACTER,
    PREFIXES,
    frozen_members,
    left_by,
    oracles_members,
    property_names,
)

from tokenmirror.reference.unicode.properties import case_folds, ranges_of

pytestmark = pytest.mark.no_sanitizer

FIRST_PLANES = EVERY_CHARACTER[:0x20000]


def around_the_ends(names):
    runs = (run for name in names for run in ranges_of(name))
    codes = {code for run in runs for code in (run.start - 1, run.start, run.stop - 1, run.stop)}
    return "".join(chr(c) for c in sorted(codes) if 0 <= c < 0xD800 or 0xE000 <= c < 0x110000)


@pytest.mark.parametrize("table_name", PREFIXES)
def test_each_property_has_the_characters_that_tokenizers_gives_it(table_name):
    names = property_names(table_name)
    sample = around_the_ends(names)
    for name in names:
        assert frozen_members(name, sample) == oracles_members(name, sample), name


def test_the_properties_in_rank_files_patterns_are_tiktokens():
    import tiktoken

    names = "L", "Lu", "Ll", "Lt", "Lm", "Lo", "M", "N", "Han", "space"
    ranks = {bytes([byte]): byte for byte in range(256)}
    sample = around_the_ends(names)
    for name in names:
        pattern = rf"\p{{{name}}}"
        oracle = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
        matched = bytes(oracle.encode(sample)).decode()  # it drops what does not match
        assert frozen_members(name, sample) == matched, name


@pytest.mark.parametrize(
    "name",
    ["uppercase letter", "gc=Lu", "General_Category:lu", "IsGreek", "Grek", "sc=greek", "WSpace"],
)
def test_a_name_is_matched_loosely(name):
    assert frozen_members(name, FIRST_PLANES) == oracles_members(name, FIRST_PLANES)


@pytest.mark.parametrize("name", ["", "Klingon", "gc=Greek", "colour=L", "Sidetic", "sc="])
def test_an_unknown_name_is_a_key_error(name):
    with pytest.raises(KeyError):
        ranges_of(name)


def test_characters_with_one_simple_folding_match_each_other_in_tokenizers():
    cased, folds = oracles_members("Cased", FIRST_PLANES), case_folds().simple
    by_folding = defaultdict(str)
    for character in cased:
        by_folding[folds.get(ord(character), ord(character))] += character
    for number, (folded, alike) in enumerate(by_folding.items()):
        if len(alike) > 2 or number % 25 == 0:
            assert left_by(rf"(?i)[^\x{{{folded:X}}}]", cased) == alike


def test_the_full_foldings_are_pythons():
    folds = case_folds().full
    known = [c for c in frozen_members("Assigned", FIRST_PLANES) if unicodedata.category(c) != "Cn"]
    folded = ["".join(map(chr, folds.get(ord(c), [ord(c)]))) for c in known]
    assert folded == [c.casefold() for c in known]
