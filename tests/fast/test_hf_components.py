"""Both halves against `tokenizers`, on seeded files from all models, templates and decoders."""

import pytest
from hf_files import bpe, file_of, save
from random_hf import check_seed


@pytest.mark.parametrize("first", range(0, 300, 100))
def test_random_files(first, tmp_path):
    loaded = 0
    for seed in range(first, first + 100):
        print("seed", seed)
        loaded += check_seed(seed, tmp_path)
    assert 60 < loaded < 100


def test_spans_leave_out_the_affixes(half, tmp_path):
    model = bpe(["a", "##b", "##c</w>", "ab"], [], continuing_subword_prefix="##")
    model |= {"merges": [["a", "##b"]], "end_of_word_suffix": "</w>"}
    tokenizer = half.load(save(file_of(model), tmp_path))
    assert tokenizer.pieces("abc") == ["ab", "##c</w>"]
    assert tokenizer.spans("abc") == [(0, 2), (2, 3)]
