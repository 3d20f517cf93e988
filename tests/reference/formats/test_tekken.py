"""The kind `tekken`. scripts/compare_tekken.py holds it to mistral-common at length."""

import pytest
import tiktoken
from rank_files import PATTERN, demo_tokens, save, tekken

from tokenmirror import fast, reference

TEXT = "The lowest bridge, and goodbye. 1234 ☃"


def test_ranks_follow_the_special_tokens_and_end_at_the_stated_size(half, tmp_path):
    tokenizer = half.load(save(tmp_path, {"tekken.json": tekken(demo_tokens(), size=324)}))
    ranks = {token: rank for rank, token in enumerate(demo_tokens()[:300])}
    oracle = tiktoken.Encoding("", pat_str=PATTERN, mergeable_ranks=ranks, special_tokens={})
    ids = [24 + rank for rank in oracle.encode(TEXT)]
    assert tokenizer.encode(TEXT, add_special=True) == [1, *ids]
    assert (tokenizer.kind, tokenizer.vocab_size, tokenizer.eos_id) == ("tekken", 324, 2)
    assert tokenizer.decode([3, *ids, 19, 20]) == f"[INST]{TEXT}[TOOL_CONTENT]<SPECIAL_20>"


def test_a_later_version_names_its_own_special_tokens(half, tmp_path):
    fields = tekken(demo_tokens(), version="v13", special=["<unk>", "[THINK]", "<s>"], count=4)
    tokenizer = half.load(save(tmp_path, {"tekken.json": fields}))
    assert tokenizer.special_tokens == {"<unk>": 0, "[THINK]": 1, "<s>": 2, "<SPECIAL_3>": 3}
    assert tokenizer.encode("[THINK]a", parse_special=True, add_special=True) == [2, 1, 4 + 97]


@pytest.mark.parametrize("name", ["tokenizer.json", "vocab.json", "x.model", "model"])
def test_it_is_known_by_its_content(tmp_path, name):
    save(tmp_path, {name: tekken(demo_tokens())})
    assert reference.load(tmp_path / name).kind == reference.load(tmp_path).kind == "tekken"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f["config"].update(version="v11"), "no special_tokens, which version v11"),
        (lambda f: f["config"].update(version="3"), "unknown version '3'"),
        (lambda f: f["config"].update(default_vocab_size=10**30), "678 tokens, but states 1000"),
        (lambda f: f["config"].update(default_vocab_size=3), "but states 3"),
        (lambda f: f["config"].update(default_num_special_tokens=10**9), "from 20 to 100000"),
        (lambda f: f["config"].pop("pattern"), "no str for 'pattern'"),
        (lambda f: f["vocab"].reverse(), "in order of rank"),
        (lambda f: f["vocab"].insert(3, None), "without its rank"),
        (lambda f: f["vocab"][300].update(token_bytes="YQ=="), "a token twice"),
        (lambda f: f.update(tekken(demo_tokens(), special="aa")), "a special token twice"),
    ],
)
def test_a_wrong_file_is_named_with_its_problem(tmp_path, change, message):
    change(fields := tekken(demo_tokens()))
    with pytest.raises(ValueError, match=f"tekken.json.*{message}"):
        reference.load(save(tmp_path, {"tekken.json": fields}))


def test_mistrals_own_file(zoo):
    tokenizer = fast.load(zoo / "tekken")
    assert tokenizer.encode("Hello wörld", add_special=True) == [1, 22177, 1285, 3238, 1543]
    assert (tokenizer.vocab_size, len(tokenizer.special_tokens)) == (131072, 1000)
