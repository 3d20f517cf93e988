"""Both halves' words against those of `tokenizers`. scripts/compare_patterns.py takes far more."""

import json
from itertools import cycle, product
from random import Random

import pytest
from hf_files import PATTERNS, Trio, bpe, byte_level, file_of, part, replace, save, split
from random_patterns import REAL_PATTERNS
from splitting import (
    BEHAVIORS,
    BYTES,
    check,
    check_random_splits,
    check_real_pattern,
    check_replacing,
    check_splits,
    long_text,
)

from tokenmirror.reference.pipeline.pre_tokenizers.patterns import TIKTOKEN_CL100K

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*count of digits")

WAYS = list(product(BEHAVIORS, (False, True)))
REAL = [(source, *way) for source, way in zip(REAL_PATTERNS, cycle(WAYS))]


@pytest.mark.parametrize(("source", "behavior", "invert"), REAL, ids=range(len(REAL)))
def test_a_real_pattern(source, behavior, invert, tmp_path):
    is_slow = "{510}" in source or "{2,256}" in source
    check_real_pattern(source, behavior, invert, 1 if is_slow else 10, tmp_path)


def test_random_patterns(tmp_path):
    assert sum(check_random_splits(seed, tmp_path) for seed in range(30)) > 20


def test_cl100k_as_transformers_converts_it(tmp_path):
    check_real_pattern(TIKTOKEN_CL100K.source, "Isolated", False, 30, tmp_path)


@pytest.mark.parametrize("source", ["^", "(?=^)", "(?!^)", "(?<=^|a)", "(?!(?=^))", "(?!a)^"])
def test_whether_a_line_starts_after_the_last_newline(source, tmp_path):
    check_replacing({"Regex": source}, ["b\n\na\n"], tmp_path)


BACKTRACKS = r"(a)\1|b*|\s(?=\s)"


@pytest.mark.parametrize("source", [r"a+(?=b)|\s+(?!\S)|(?<=B)1?", BACKTRACKS])
@pytest.mark.parametrize(("behavior", "invert"), WAYS)
def test_a_text_of_many_windows(source, behavior, invert, tmp_path):
    text = long_text(Random(0))
    assert len(text.encode()) > 3 * 4096
    check_splits([split("[.\n]"), split(source, behavior, invert)], [text[:999]], tmp_path)
    check_splits([split(source + r"|[.\n]", behavior, invert)], [text], tmp_path)


def test_a_match_may_depend_on_text_that_is_many_windows_away(tmp_path):
    texts = ["é " * 6000 + end for end in ("", "x", "xé ")]
    check_replacing({"Regex": r"é(?=[é ]*x)"}, texts, tmp_path)


@pytest.mark.parametrize("source", ["^", "", "a*", r"\z"])
def test_a_pattern_may_match_in_a_text_that_has_become_empty(source, tmp_path):
    stages = [part("Strip", strip_left=True, strip_right=True), replace(source, "é", "Regex")]
    fields = file_of(bpe(BYTES, []), normalizers=[*stages, part("NFD")], pre=[byte_level()])
    check(Trio(save(fields, tmp_path)), ["", " ", " a", "b "], source)


@pytest.mark.parametrize(
    ("digits", "as_written"), [("+", ["1234"]), ("{1,2}", ["12", "34"])], ids=["any", "two"]
)
def test_the_two_patterns_that_the_oracle_misreads(half, digits, as_written, tmp_path):
    """`as_written` is what tokenizers 0.23.3 gives."""
    model = bpe("1234", [("1", "2"), ("3", "4"), ("12", "34"), ("12", "3")])
    path = save(file_of(model, pre=[split(PATTERNS["cl100k"].replace("{1,3}", digits))]), tmp_path)
    check(Trio(path), ["1234"], digits)
    with pytest.warns(UserWarning, match="corrected=True follows the pattern"):
        assert half.load(path).pieces("1234") == ["123", "4"]
    assert half.load(path, corrected=True).pieces("1234") == as_written


def test_the_unassigned_code_points_that_it_misreads_in_deepseeks_splits(zoo, tmp_path):
    fields = json.loads((zoo / "deepseek-v3" / "tokenizer.json").read_bytes())
    texts = ["".join(three) for three in product("中a・ \u3040\u3097\u3098", repeat=3)]
    check_splits(fields["pre_tokenizer"]["pretokenizers"][:3], texts, tmp_path)
