"""Patterns that are too large or malformed, and those that would take a backtracker for ever."""

import pytest
from hf_files import bpe, file_of, save, split

from tokenmirror.reference.patterns import Pattern
from tokenmirror.reference.patterns.backtrack import backtrack

MODEL = bpe("abx ", [])


def load(half, source, folder):
    return half.load(save(file_of(MODEL, pre=[split(source, "Removed")]), folder))


REFUSED = {
    "a{100000000}": "repeats something more than 20,000 times",
    "((a{200}){200}){200}": "over 20,000 parts",
    "a" * 20_001: "longer than 20,000 characters",
    "(" * 33 + ")" * 33: "nested more than 32 deep",
    "[" * 5000: "nested more than 32 deep",
    r"\w" * 700: "over 500,000 ranges",
    "[a": r"\[ that is not closed",
    "a)": "closes nothing",
    "*a": "nothing to repeat",
    "[b-a]": "runs backwards",
    r"\p{Elvish}": "unknown property 'Elvish'",
    r"\x{D800}": "not a character",
    r"a\Kb": r"escape \\K",
    r"\1(a)": "refers to the group 1",
    "(?:a*|b)+": "may prefer to match nothing",
}


@pytest.mark.parametrize("source", REFUSED, ids=range(len(REFUSED)))
def test_a_refusal_is_one_line_that_names_the_file_and_the_cause(half, source, tmp_path):
    with pytest.raises(ValueError, match=rf"tokenizer\.json .*{REFUSED[source]}") as caught:
        load(half, source, tmp_path)
    assert len(str(caught.value).replace(str(tmp_path), "")) < 200
    assert "\n" not in str(caught.value)


# Elsewhere these take quadratic or exponential time. None has a match in its text.
HARD = {r"\s+$": " " * 20_000 + "x", "(a|aa)+b": "a" * 20_000, "(a+)+b": "a" * 20_000}


@pytest.mark.parametrize("source", HARD)
def test_a_hard_pattern_runs_from_tables(half, source, tmp_path):
    assert Pattern(source, "oniguruma").automaton
    assert load(half, source, tmp_path).count(HARD[source]) == len(HARD[source])


@pytest.mark.parametrize("source", HARD)
def test_backtracking_stays_within_its_linear_bound(half, source, tmp_path):
    """A look-behind of two characters fits no table. Past the bound there would be an error."""
    text, source = HARD[source][-3000:], f"(?<=xx)x|{source}"
    assert not Pattern(source).automaton
    assert load(half, source, tmp_path).count(text) == len(text)


def test_a_back_reference_that_backtracks_too_much_is_an_error(half, tmp_path):
    tokenizer = load(half, r"(a|aa)+\1b", tmp_path)
    with pytest.raises(ValueError, match="backtracks too much"):
        tokenizer.encode("a" * 60)
    assert tokenizer.pieces("xaabx") == ["x", "x"]


def test_a_back_reference_may_count_back():
    assert list(backtrack(Pattern(r"(a)(b)\k<-2>").program, "abb aba")) == [(4, 7)]
