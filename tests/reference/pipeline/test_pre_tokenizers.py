"""Each pre-tokenizer of a tokenizer.json, alone and among others."""

from itertools import product
from random import Random

import pytest
from hf_files import (
    PATTERNS,
    Trio,
    bpe,
    byte_level,
    file_of,
    metaspace,
    part,
    save,
    split,
)
from random_patterns import random_text
from splitting import BYTES, check, check_cuts, check_splits

from tokenmirror.reference.algorithms.byte_alphabet import spell
from tokenmirror.reference.tokenizer import pipeline_of

pytestmark = pytest.mark.filterwarnings("error")

TEXTS = [
    *(random_text(Random(seed), 20) for seed in range(30)),
    *("  a 中あ ーb", " ", "\u0378a\u0378я", "It's 1234567 ²³!!", "1\U00011de0 2"),
]
DIGITS = part("Digits", individual_digits=False)
SEQUENCES = {
    "scripts": [part("UnicodeScripts")],
    "length": [part("FixedLength", length=3)],
    "no length": [part("FixedLength", length=0)],
    "huge length": [part("FixedLength", length=2**40)],
    "mixed": [metaspace(), part("UnicodeScripts"), DIGITS, part("FixedLength", length=2)],
    "after bert": [part("BertPreTokenizer"), DIGITS, part("CharDelimiterSplit", delimiter="-")],
    "too many states": [split(r"\w{1,100}"), split(r"(?:..){1,40}a", "Removed"), split(".{3}")],
}


@pytest.mark.parametrize("name", SEQUENCES)
def test_a_sequence_gives_the_oracles_words(name, tmp_path):
    trio = check_splits(SEQUENCES[name], [*TEXTS, "▁"], tmp_path)
    for text in TEXTS:
        check_cuts(trio, text)


ON_BYTES = {
    "falcon": [
        *(part("Punctuation", behavior="Contiguous"), byte_level(True)),
        *(DIGITS, split("[0-9][0-9][0-9]")),
    ],
    "clip": [
        split(r"<end>|'s|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+", "Removed", True),
        byte_level(True),
    ],
    "deepseek": [split(r"\p{N}{1,3}"), split("[一-龥]+"), split(PATTERNS["o200k"]), byte_level()],
    "digit runs": [DIGITS, byte_level(True)],
}


@pytest.mark.parametrize("name", ON_BYTES)
def test_a_byte_level_sequence_gives_the_oracles_ids_and_allows_cuts(name, tmp_path):
    common = sorted(set(spell("abst123 \n'.é的".encode())))
    merges = Random(0).sample(list(product(common, common)), len(common) ** 2 * 3 // 4)
    trio = Trio(save(file_of(bpe(BYTES, merges), pre=ON_BYTES[name]), tmp_path))
    check(trio, [*TEXTS, " ".join(TEXTS) * 30, "的中é" * 4500], name)
    assert pipeline_of(trio.halves[0]).cut_rule(parse_special=True)("o", " ")
    for text in TEXTS:
        check_cuts(trio, text)


# tokenizers 1.0 refuses these. The words are those of tokenizers 0.23.3.
ONLY_BEFORE_1_0 = [
    ([DIGITS, metaspace()], ["▁a", "▁b", "▁1", "▁c"]),
    ([DIGITS, metaspace("first")], ["▁a", "▁b", "1", "▁c"]),
    ([part("WhitespaceSplit"), metaspace("first")], ["▁a", "b1", "c"]),
    ([DIGITS, metaspace(split=False)], ["▁a▁b", "▁1", "▁c"]),
    ([DIGITS, byte_level(True, True)], ["Ġa", "Ġb", "Ġ1", "Ġc"]),
]


@pytest.mark.parametrize(("pre", "words"), ONLY_BEFORE_1_0)
def test_a_prefix_may_be_added_after_a_split(half, pre, words, tmp_path):
    model = bpe([*BYTES, "▁", *words], [], ignore_merges=True)
    assert half.load(save(file_of(model, pre=pre), tmp_path)).pieces("a b1 c") == words
