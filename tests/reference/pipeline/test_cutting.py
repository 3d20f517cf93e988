"""A document that is cut into parts has the ids of one `encode` call."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from strategies import FRAGMENTS, WIDE_FRAGMENTS

from tokenmirror import fast
from tokenmirror.corpus import sizes
from tokenmirror.reference.tokenizer import pipeline_of

PROSE = "We'll see, said the fox.\r\n\r\n  It's 12 o'clock: 我们走吧。 Testing  é² <s> again \n"


def fragments_for(tokenizer):
    special = [*tokenizer.special_tokens][:3]
    fragments = [*FRAGMENTS, *WIDE_FRAGMENTS, *special, "\r\n", "▁", "▂", "我们", "Hello", "ﬁ"]
    return [fragment for fragment in fragments if can_encode(tokenizer, fragment)]


def can_encode(tokenizer, text):
    try:
        tokenizer.encode(text)
    except KeyError:  # Sapnous, beyond Latin-1
        return False
    return True


@pytest.mark.parametrize("parse_special", [False, True])
def test_each_allowed_cut_keeps_the_ids(any_tokenizer, parse_special):
    allows = pipeline_of(any_tokenizer).cut_rule(parse_special=parse_special)
    if allows is None:
        assert not pipeline_of(any_tokenizer).model.precise  # a running sum
        return
    cuts = []

    def encode(text):
        return any_tokenizer.encode(text, parse_special=parse_special)

    @settings(max_examples=100 if isinstance(any_tokenizer, fast.Tokenizer) else 5)
    @given(st.lists(st.sampled_from(fragments_for(any_tokenizer)), min_size=4).map("".join))
    @example("So, on.\n")
    def check(text):
        for at in range(1, len(text)):
            if allows(text[at - 1], text[at]):
                rest = encode(text[at - 1 :])[len(encode(text[at - 1])) :]
                assert encode(text[:at]) + rest == encode(text)
                cuts.append(at)

    check()
    assert cuts


def test_a_long_file_has_the_ids_of_one_call(any_tokenizer, tmp_path, monkeypatch):
    monkeypatch.setattr(sizes, "BLOCK", 23)
    text = "".join(c for c in PROSE if can_encode(any_tokenizer, c)) * 5
    (tmp_path / "in").write_bytes(text.encode())
    special = {"parse_special": True, "add_special": True}
    fast.tokenize_files(any_tokenizer, tmp_path / "in", tmp_path / "out", **special)
    assert np.load(tmp_path / "out.ids.npy").tolist() == any_tokenizer.encode(text, **special)


@pytest.mark.parametrize(
    ("model", "text", "cause"),
    [
        ("gpt2", "one\n" + "x" * 500, "over 100 characters in a row with no place"),
        ("t5", "so on " * 50, "with this model any cut may change the ids"),
    ],
    ids=["gpt2", "t5"],
)
def test_what_cannot_be_cut_is_refused(models, model, text, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(sizes, "BLOCK", 16)
    monkeypatch.setattr(sizes, "LONGEST_UNCUT", 100)
    tokenizer = fast.load(models / model, kind="byte-bpe" if model == "gpt2" else None)
    (tmp_path / "in").write_text(text)
    with pytest.raises(ValueError, match=f"in, line 1: .*{cause}"):
        fast.tokenize_files(tokenizer, tmp_path / "in", tmp_path / "out")
    (tmp_path / "in").write_text(text[:100])
    fast.tokenize_files(tokenizer, tmp_path / "in", tmp_path / "out")
    assert np.load(tmp_path / "out.ids.npy").tolist() == tokenizer.encode(text[:100])
