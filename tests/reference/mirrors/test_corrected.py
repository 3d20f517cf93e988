"""`corrected=True` for byte-level BPE, against round trips, the quirks' table and `tokenizers`."""

import json

import pytest
import tokenizers
from hypothesis import given
from scenarios import DEMOS, TEXTS
from strategies import texts

DEMO = DEMOS / "demo-bpe"
SAPNOUS_PATTERN = r"'s|'t|'re|'ve|'m|'ll|'d| ?\w+| ?\d+| ?[^\s\w\d]+|\s+(?!\S)|\s+"


def sapnous(half, folder=DEMO, **settings):
    return half.SapnousTokenizer(
        folder / "vocab.json", folder / "merges.txt", corrected=True, **settings
    )


def test_every_merge_fires_despite_duplicates(half):
    merges = [("a", "b"), ("a", "b"), ("c", "d")]
    assert half.ByteBPEProcessor({}, merges, corrected=True).encode_as_pieces("abcd") == [
        "ab",
        "cd",
    ]


def test_sapnous_equals_tokenizers_with_the_same_pattern(half, models):
    config = json.loads((models / "gpt2" / "tokenizer.json").read_bytes())
    split = {"pattern": {"Regex": SAPNOUS_PATTERN}, "behavior": "Isolated", "invert": False}
    steps = [{"type": "Split", **split}, config["pre_tokenizer"] | {"use_regex": False}]
    config["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}
    oracle = tokenizers.Tokenizer.from_str(json.dumps(config))
    tokenizer = sapnous(half, models / "gpt2")
    # The two regex engines differ on whether \w takes ½ and ², and joiners.
    chosen = [text for name, text in TEXTS.items() if name.startswith(("prose", "code/py"))]
    chosen = [text for text in chosen if not set(text) & set("½²①")]
    assert len(chosen) > 20
    expected = [list(encoding.ids) for encoding in oracle.compile().encode_batch(chosen)]
    assert [tokenizer.encode(text) for text in chosen] == expected


def test_sapnous_gives_any_text_back(half):
    tokenizer = sapnous(half)
    tokenizer.add_tokens(["ab", "Z 9", "é²"])

    @given(texts)
    def check(text):
        assert tokenizer.decode(tokenizer.encode(text)) == text

    check()


def test_all_eight_special_tokens_get_ids_and_are_cut_out(half):
    tokenizer = sapnous(half)
    spellings = list(dict.fromkeys(tokenizer.special_tokens.values()))
    ids = tokenizer.encode("".join(spellings))
    assert len(spellings) == len(set(ids)) == len(ids) == 7  # unk and eos are one token
    assert tokenizer.convert_ids_to_tokens(ids) == spellings
    assert tokenizer.tokenize("a <|image|> a") == ["a", "Ġ", "<|image|>", "Ġa"]
    assert tokenizer.decode([*ids, 97], skip_special_tokens=True) == "a"


def test_a_first_line_that_is_a_merge_is_kept_or_warned_of(half, tmp_path):
    (tmp_path / "vocab.json").write_text("{}")
    (tmp_path / "merges.txt").write_text("a b\nc d\n")
    assert sapnous(half, tmp_path).tokenize("abcd") == ["ab", "cd"]
    with pytest.warns(UserWarning, match="drops its first merge, 'a b'"):
        half.SapnousTokenizer(tmp_path / "vocab.json", tmp_path / "merges.txt")


def test_the_default_names_the_character_and_the_way_out(half):
    with pytest.raises(KeyError, match=r"'雨' \(U\+96E8\).*corrected=True"):
        half.SapnousTokenizer.from_pretrained("demo-bpe").encode("a 雨")


def test_a_saved_tokenizer_stays_corrected(half, tmp_path):
    tokenizer = sapnous(half)
    tokenizer.save_pretrained(tmp_path)
    text = "雨 <|video|> café"
    ids = tokenizer.encode(text)
    assert half.SapnousTokenizer.from_pretrained(tmp_path).encode(text) == ids
    loaded = half.load(tmp_path, kind="sapnous")
    assert (loaded.encode(text), loaded.decode(ids)) == (ids, text)


def test_an_added_token_that_looks_like_bytes_comes_back_from_its_tokens(half):
    tokenizer = half.SapnousTokenizer.from_pretrained("demo-bpe", corrected=True)
    tokenizer.add_tokens(["naïve"])
    assert tokenizer.convert_tokens_to_string(tokenizer.tokenize("a naïve é")) == "a naïve é"
