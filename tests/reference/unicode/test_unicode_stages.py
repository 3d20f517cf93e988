"""Each stage that uses Unicode's data against `tokenizers`, character by character.

These take a sample. scripts/compare_unicode.py takes every code point.
"""

import random
from functools import cache
from itertools import pairwise

import pytest
import regex
from hf_files import save
from unicode_probes import (
    EVERY_CHARACTER,
    REPLACED,
    differing,
    normalizing,
    oracle_of,
    probes,
    replacing_each,
)

from tokenmirror import fast

PROBES = probes()


@cache
def edges():
    """Return Latin-1, and the characters on both sides of each change of category."""
    classes = "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No P S Z Cc Cf Co Cn"
    runs = regex.finditer("|".join(rf"\p{{{name}}}+" for name in classes.split()), EVERY_CHARACTER)
    sides = (before[0][-1] + after[0][0] for before, after in pairwise(runs))
    return sorted({*EVERY_CHARACTER[:256], *"".join(sides)})


@pytest.mark.parametrize("name", PROBES)
def test_a_stage_treats_each_character_as_tokenizers_does(name, half, tmp_path):
    fields, around = PROBES[name]
    sample = edges() if half is fast else edges()[::11]
    assert differing(half.load(save(fields, tmp_path)), oracle_of(fields), [around], sample) == []


def test_grapheme_clusters_are_those_of_tokenizers(half, tmp_path):
    fields = normalizing(replacing_each(REPLACED))
    tokenizer, oracle = half.load(save(fields, tmp_path)), oracle_of(fields)
    kinds = REPLACED + "b\n\t\u0302\u0600\u093e\u094d\u200c\u200d\U0001f1e9"
    chance = random.Random(0)
    for _ in range(3000):
        text = "".join(chance.choices(kinds, k=chance.randint(1, 7))) + "\u0302"
        assert tokenizer.encode(text) == oracle(text), ascii(text)
