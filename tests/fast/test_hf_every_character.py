"""The C splitters against the oracle, character by character.

These take each assigned code point, with a sample of the long uniform ranges. The command
scripts/compare_hf.py takes every one.
"""

import unicodedata

import pytest
from hf_files import (
    C_SPLITS,
    around_each,
    showing_cuts,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import FRAGMENTS, WIDE_FRAGMENTS, across_boundaries


def is_uniform(character):
    return unicodedata.category(character) in ("Cn", "Co", "Lo", "So")


CHARACTERS = [
    c
    for code, c in enumerate(map(chr, range(0x110000)))
    if not 0xD800 <= code < 0xE000 and (code < 0x1200 or code % 211 == 0 or not is_uniform(c))
]
MORE = [*"/ſǅʰSLTRVE²\u0903", "\r\n", "'ſ", "'Ll", "'VE", "123"]


@pytest.mark.parametrize("name", C_SPLITS)
def test_a_c_splitter_equals_the_oracle_around_each_character(name, tmp_path):
    trio = showing_cuts(C_SPLITS[name], "aZ9.' \n", tmp_path)
    texts = around_each(CHARACTERS)
    assert trio.halves[-1].encode_batch(texts).tolist() == list(map(trio.expected, texts))


@pytest.mark.parametrize("name", C_SPLITS)
def test_a_c_splitter_equals_the_oracle_on_random_text(name, cpu_path, tmp_path):
    fragments = FRAGMENTS + WIDE_FRAGMENTS + MORE
    trio = showing_cuts(C_SPLITS[name], "".join(fragments), tmp_path)
    random_texts = st.lists(st.sampled_from(fragments), max_size=60).map("".join)

    @settings(max_examples=30)
    @given(across_boundaries(random_texts))
    def check(text):
        assert trio.halves[-1].encode(text) == trio.expected(text)

    check()
