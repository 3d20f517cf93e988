"""The C splitters and the normalizers against the oracle, character by character.

These take each assigned code point, with a sample of the long uniform ranges. The command
scripts/compare_hf.py takes every one.
"""

import unicodedata
from itertools import product

import pytest
from hf_files import (
    C_SPLITS,
    Trio,
    around_each,
    bert_normalizer,
    bpe,
    byte_level,
    file_of,
    part,
    precompiled,
    save,
    showing_cuts,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import FRAGMENTS, WIDE_FRAGMENTS, across_boundaries

from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET


def is_uniform(character):
    return unicodedata.category(character) in ("Cn", "Co", "Lo", "So")


CHARACTERS = [
    c
    for code, c in enumerate(map(chr, range(0x110000)))
    if not 0xD800 <= code < 0xE000 and (code < 0x1200 or code % 211 == 0 or not is_uniform(c))
]
ASSIGNED = [c for c in CHARACTERS if unicodedata.category(c) != "Cn"]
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


def test_the_character_map_goes_by_the_oracles_clusters(tmp_path):
    trio = normalizing(precompiled(), tmp_path)
    kinds = "\r\n ª©\u0301\u200d\u0600\u094d\u0958\u093e\u1100\u1161가\U0001f1e9"
    texts = ["".join(three) + "\u0301" for three in product(kinds, repeat=3)]
    for start in range(0, len(texts), 500):
        text = "\t".join(texts[start : start + 500])
        assert [half.encode(text) for half in trio.halves] == [trio.expected(text)] * 2


def normalizing(normalizer, folder):
    """Each id is a byte of the normalized text."""
    fields = file_of(bpe(ALPHABET, []), normalizers=[normalizer], pre=[byte_level()])
    return Trio(save(fields, folder))


NORMALIZERS = {name: part(name) for name in ("NFC", "NFD", "NFKC", "NFKD", "Lowercase")}
NORMALIZERS |= {"bert": bert_normalizer(), "precompiled": None}


@pytest.mark.parametrize("name", NORMALIZERS)
def test_a_normalizer_equals_the_oracles(name, tmp_path):
    trio = normalizing(NORMALIZERS[name] or precompiled(), tmp_path)
    for start in range(0, len(ASSIGNED), 100):
        text = "".join(f"{c}ª{c}\u0301{c}\u0323\n" for c in ASSIGNED[start : start + 100])
        expected = bytes(trio.expected(text))
        for half in trio.halves if start % 1000 == 0 else trio.halves[1:]:
            assert bytes(half.encode(text)) == expected, ascii(ASSIGNED[start])
