"""The adapter, under transformers 5. Only its own tox environment has that, so imports wait."""

import importlib
import json
import pickle

import pytest
from hf_files import SHAPES, save, token
from scenarios import DEMOS

from tokenmirror import fast

pytestmark = [pytest.mark.transformers, pytest.mark.torch]

DISTILGPT2 = "distilbert/distilgpt2"
TEXTS = ["Hello, world", "  We'll test  café\nand 12 more things ", ""]


@pytest.fixture(scope="module")
def transformers():
    importlib.import_module("tokenmirror.fast.transformers")
    return importlib.import_module("transformers")


@pytest.fixture
def wrapper(half):
    return importlib.import_module(f"{half.__name__}.transformers").TokenmirrorTokenizer


def test_it_encodes_as_the_tokenizer_does_also_when_reloaded(
    any_tokenizer, half, wrapper, transformers, tmp_path
):
    tok, wrapped = any_tokenizer, wrapper(any_tokenizer)
    assert isinstance(wrapped, transformers.PreTrainedTokenizer)
    assert (len(wrapped), wrapped.eos_token_id) == (tok.vocab_size, tok.eos_id)
    assert set(wrapped.all_special_ids) == tok.special_ids
    wrapped.save_pretrained(tmp_path)
    reloaded = wrapper.from_pretrained(tmp_path)
    assert type(reloaded.tokenizer) is half.Tokenizer
    for text in *TEXTS, f"a {next(iter(tok.special_tokens))} b":
        ids = tok.encode(text, parse_special=True, add_special=True)
        assert wrapped(text).input_ids == reloaded(text).input_ids == ids
        assert reloaded.decode(ids) == tok.decode(ids)
        plain = wrapped.encode(text, add_special_tokens=False, split_special_tokens=True)
        assert plain == tok.encode(text)


def test_new_tokens_and_settings_survive_auto_tokenizer_and_pickle(wrapper, transformers, tmp_path):
    tok = fast.load("demo-spm")
    wrapped = wrapper(tok, padding_side="left", model_max_length=99)
    wrapped.add_special_tokens({"pad_token": "[NEW PAD]"})
    wrapped.add_tokens(["[new]"])
    wrapped.save_pretrained(tmp_path)
    auto = transformers.AutoTokenizer.from_pretrained(tmp_path)
    assert type(auto.tokenizer) is fast.Tokenizer
    expected = [
        *tok.encode("a", add_special=True),
        tok.vocab_size + 1,
        *tok.encode("b"),
        tok.eos_id,
    ]
    for each in wrapped, auto, pickle.loads(pickle.dumps(wrapped)):
        assert each("a[new]b</s>").input_ids == expected
        assert each.decode(expected, skip_special_tokens=True) == "a[new]b"
        assert (each.pad_token_id, each.padding_side) == (tok.vocab_size, "left")
        assert each.model_max_length == 99


def test_an_eos_that_is_not_special_is_left_to_the_model(wrapper, tmp_path):
    fields = SHAPES["mistral"]()
    fields["added_tokens"].append(token("<|im_end|>"))
    save(fields, tmp_path)
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"eos_token": "<|im_end|>"}))
    wrapped, text = wrapper.from_pretrained(tmp_path), "so<|im_end|>on"
    assert wrapped.eos_token == "<|im_end|>"
    assert wrapped.encode(text) == wrapped.tokenizer.encode(text, add_special=True)


def test_pairs_and_truncation_keep_the_frame(wrapper):
    tok = fast.load("demo-spm")
    a, b = (tok.encode(text, add_special=True) for text in ("Hello, world", "so on"))
    pair = wrapper(tok)("Hello, world", "so on", return_special_tokens_mask=True)
    assert pair.input_ids == a + b
    assert pair.special_tokens_mask == [int(id_ == a[0]) for id_ in a + b]
    assert wrapper(tok).encode("Hello, world", truncation=True, max_length=2) == a[:2]


def test_a_new_token_gets_an_id_beyond_a_vocabulary_with_gaps(wrapper, tmp_path):
    (tmp_path / "vocab.json").write_text(json.dumps({"a": 0, "b": 2}))
    (tmp_path / "merges.txt").write_text("#version: 0.2\n")
    wrapped = wrapper.from_pretrained(tmp_path)
    wrapped.add_tokens(["c"])
    assert wrapped.encode("abc") == [0, 2, 3]


def test_a_later_format_is_refused(wrapper, tmp_path):
    wrapper.from_pretrained("demo-bpe").save_pretrained(tmp_path)
    config = tmp_path / "tokenizer_config.json"
    config.write_text(config.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(ValueError, match="has format 2"):
        wrapper.from_pretrained(tmp_path)


def test_auto_tokenizer_finds_sapnous(transformers, tmp_path):
    mirror = fast.SapnousTokenizer(DEMOS / "demo-bpe/vocab.json", DEMOS / "demo-bpe/merges.txt")
    mirror.add_tokens(["ing"])
    mirror.save_pretrained(tmp_path / "first")
    (tmp_path / "first/config.json").write_text('{"model_type": "sapnous"}')
    first = transformers.AutoTokenizer.from_pretrained(tmp_path / "first")
    first.save_pretrained(tmp_path / "second")
    for auto in first, transformers.AutoTokenizer.from_pretrained(tmp_path / "second"):
        assert (type(auto).__name__, auto.tokenizer.kind) == ("SapnousTokenizer", "sapnous")
        assert [auto.encode(text) for text in TEXTS] == [mirror.encode(text) for text in TEXTS]


@pytest.fixture
def ours_and_theirs(wrapper, transformers):
    settings = {"pad_token": "<|endoftext|>", "padding_side": "left"}
    theirs = transformers.AutoTokenizer.from_pretrained(DISTILGPT2, **settings)
    assert "tokenmirror" not in type(theirs).__module__
    return wrapper.from_pretrained(DISTILGPT2, **settings), theirs


def test_a_padding_collator(ours_and_theirs, transformers):
    ours, theirs = (
        transformers.DataCollatorWithPadding(each, pad_to_multiple_of=8)(list(map(each, TEXTS)))
        for each in ours_and_theirs
    )
    assert ours.input_ids.shape == (3, 16)
    assert {k: v.tolist() for k, v in ours.items()} == {k: v.tolist() for k, v in theirs.items()}


def test_a_text_generation_pipeline(ours_and_theirs, transformers):
    ours, theirs = (
        transformers.pipeline("text-generation", DISTILGPT2, tokenizer=each)(
            TEXTS[:2], max_new_tokens=8, do_sample=False, batch_size=2
        )
        for each in ours_and_theirs
    )
    assert ours == theirs
    assert len(ours[0][0]["generated_text"]) > len(TEXTS[0])
