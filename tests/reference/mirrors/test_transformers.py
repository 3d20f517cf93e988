"""The adapter, under transformers 5. Only its own tox environment has that, so imports wait."""

import importlib
import json
import pickle
import shutil

import pytest
from hf_files import SHAPES, save, token
from rank_files import bert_files
from rank_files import save as save_files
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


def test_any_model_is_a_fast_tokenizer(any_tokenizer, wrapper):
    tok, wrapped = any_tokenizer, wrapper(any_tokenizer)
    windows = {"max_length": 9, "stride": 1}
    rows = wrapped(
        TEXTS,
        truncation=True,
        return_overflowing_tokens=True,
        return_offsets_mapping=True,
        **windows,
    )
    batch = tok.encode_batch(TEXTS, spans=True, parse_special=True, add_special=True, **windows)
    assert wrapped.is_fast
    assert rows.input_ids == batch.tolist()
    assert rows.overflow_to_sample_mapping == batch.sources.tolist()
    words = [-1 if word is None else word for row in rows.encodings for word in row.word_ids]
    assert words == batch.word_ids.tolist()
    assert rows.token_to_chars(rows.char_to_token(5)).end > 5
    pairs = tok.encode_batch(TEXTS, pairs=TEXTS[::-1], parse_special=True, add_special=True)
    rows = wrapped(TEXTS, TEXTS[::-1], return_token_type_ids=True)
    assert rows.input_ids == pairs.tolist()
    assert [type_ for row in rows.token_type_ids for type_ in row] == pairs.type_ids.tolist()


def test_what_a_slow_tokenizer_has_still_works(wrapper, tmp_path):
    wrapped = wrapper(fast.load(save(SHAPES["bert-uncased"](), tmp_path)))
    sides = [wrapped.encode(text, add_special_tokens=False) for text in TEXTS[:2]]
    options = {"return_special_tokens_mask": True}
    assert wrapped.prepare_for_model(*sides, **options).data == wrapped(*TEXTS[:2], **options).data
    assert wrapped(*TEXTS[:2]).token_type_ids[-1] == 1
    assert wrapped.encode(*sides) == wrapped.encode(*TEXTS[:2])
    wrapped.pad_token = wrapped.convert_ids_to_tokens(0)
    assert wrapped(sides, padding=True).data == wrapped(TEXTS[:2], padding=True).data


def test_a_lone_sentencepiece_model_loses_its_bos_with_a_warning(wrapper, transformers, tmp_path):
    [model] = (DEMOS / "demo-spm").glob("*.model")
    (tmp_path / "tokenizer.model").write_bytes(model.read_bytes())
    with pytest.warns(UserWarning, match="starts no text with <s>"):
        ours = wrapper.from_pretrained(tmp_path)
    assert ours.encode("so") == transformers.AutoTokenizer.from_pretrained(tmp_path).encode("so")
    for option in {"add_bos_token": True}, {"kind": "sentencepiece"}:
        assert wrapper.from_pretrained(tmp_path, **option).encode("so")[0] == 1


def test_settings_for_a_model_of_ours_are_applied_and_saved_or_else_named(wrapper, tmp_path):
    tok = fast.load("demo-bpe")
    wrapped = wrapper(tok, add_prefix_space=True, add_eos_token=True)
    wrapped.save_pretrained(tmp_path)
    for each in wrapped, wrapper.from_pretrained(tmp_path), pickle.loads(pickle.dumps(wrapped)):
        ids = each(["Hello", "world"], is_split_into_words=True).input_ids
        assert ids == [*tok.encode(" Hello world"), tok.eos_id]
    with pytest.warns(UserWarning, match="only TokenmirrorTokenizer applies"):
        fast.load(tmp_path)
    tok = fast.load("demo-spm")
    assert wrapper(tok, add_eos_token=True).encode("so") == [1, *tok.encode("so"), 2]
    assert wrapper(tok, add_bos_token=False).encode("so") == tok.encode("so")
    with pytest.warns(UserWarning, match="add_prefix_space and do_lower_case cannot be applied"):
        wrapper(tok, do_lower_case=True, add_prefix_space=False)
    wrapped.backend_tokenizer.normalizer = importlib.import_module("tokenizers").normalizers.NFC()
    with pytest.raises(ValueError, match="runs its own stages"):
        wrapped("so")


def test_a_vocabulary_with_a_huge_gap(wrapper, tmp_path):
    (tmp_path / "vocab.json").write_text(json.dumps({"a": 0, "b": 10**9}))
    (tmp_path / "merges.txt").write_text("#version: 0.2\n")
    assert wrapper.from_pretrained(tmp_path).encode("ab") == [0, 10**9]


def _folder(folder, shape, tokenizer_class, **config):
    """The classes make their own templates, and number the special tokens that they lack."""
    calls = importlib.import_module("random_calls")
    calls.tokenizer_of(SHAPES[shape]() | {"post_processor": None}).save_pretrained(folder)
    config["tokenizer_class"] = tokenizer_class
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    return folder


@pytest.mark.parametrize(
    ("shape", "tokenizer_class", "config", "keywords"),
    [
        ("gpt2-prefixed", "RobertaTokenizer", {}, {"add_prefix_space": False}),
        ("gpt2-prefixed", "GPT2Tokenizer", {"add_prefix_space": True}, {"add_bos_token": True}),
        ("gpt2-prefixed", "WhisperTokenizer", {"add_prefix_space": True}, {"task": "translate"}),
        ("bert-uncased", "BertTokenizer", {"do_lower_case": False}, {}),
        ("bert-uncased", "BertTokenizer", {}, {"strip_accents": False, "pad_token": "[SEP]"}),
        ("llama2", "LlamaTokenizer", {"legacy": False}, {"add_eos_token": True}),
        ("mistral", "LlamaTokenizer", {}, {"add_prefix_space": False}),
        ("qwen2", "PreTrainedTokenizerFast", {"eos_token": "<tool>"}, {}),
    ],
)
def test_what_transformers_opens_gives_its_results(
    shape, tokenizer_class, config, keywords, transformers, tmp_path
):
    calls = importlib.import_module("random_calls")
    wrapper = importlib.import_module("tokenmirror.fast.transformers").TokenmirrorTokenizer
    folder = _folder(tmp_path / "in", shape, tokenizer_class, **config)
    ours, theirs = (
        each.from_pretrained(folder, **keywords) for each in (wrapper, transformers.AutoTokenizer)
    )
    assert isinstance(ours, wrapper)
    assert ours.special_tokens_map == theirs.special_tokens_map
    ours.save_pretrained(tmp_path / "out")
    reopened = transformers.AutoTokenizer.from_pretrained(tmp_path / "out")
    for each in reopened, pickle.loads(pickle.dumps(ours)):
        assert type(each) is type(ours)
        assert calls.plain(each(TEXTS)) == calls.plain(theirs(TEXTS))
    assert list(calls.differences(ours, theirs, shape, 15, changes=1)) == []


def test_the_ids_of_a_tokenizer_json_are_kept_where_a_class_departs(
    wrapper, transformers, tmp_path
):
    folder, text = _folder(tmp_path / "in", "each-digit", "GPT2Tokenizer"), "a\n\n19. b"
    expected = fast.load(folder).encode(text)
    assert transformers.AutoTokenizer.from_pretrained(folder).encode(text) != expected
    ours = wrapper.from_pretrained(folder, add_prefix_space=False)
    ours.save_pretrained(tmp_path / "out")
    assert ours.encode(text) == ours.tokenizer.encode(text) == expected
    assert wrapper.from_pretrained(tmp_path / "out").encode(text) == expected
    assert fast.load(tmp_path / "out").encode(text) == expected
    assert isinstance(ours.train_new_from_iterator([TEXTS], 300, show_progress=False), wrapper)


FLAGGED = {"content": "<|endoftext|>", "lstrip": True, "rstrip": True, "normalized": False}


@pytest.mark.parametrize(
    "roles",
    [
        {"eos_token": FLAGGED},
        {"bos_token": FLAGGED, "eos_token": FLAGGED, "unk_token": FLAGGED},
        {"bos_token": "<|endoftext|>", "mask_token": FLAGGED},
        {"bos_token": FLAGGED},
        {"pad_token": "<|endoftext|>", "eos_token": FLAGGED, "bos_token": FLAGGED},
        {"eos_token": FLAGGED, "extra_special_tokens": [FLAGGED]},
    ],
)
def test_a_roles_flags_count_in_load_and_in_the_saved_folder(half, transformers, tmp_path, roles):
    folder, text = shutil.copytree(DEMOS / "demo-bpe", tmp_path / "model"), "a <|endoftext|> b"
    (folder / "special_tokens_map.json").write_text(json.dumps(roles))
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "GPT2Tokenizer"}')
    theirs, ours = transformers.AutoTokenizer.from_pretrained(folder), half.load(folder)
    assert ours.encode(text, parse_special=True) == theirs.encode(text)
    ours.save(folder)
    again = transformers.AutoTokenizer.from_pretrained(folder)
    assert again.special_tokens_map == theirs.special_tokens_map
    assert again.encode(text) == theirs.encode(text)


def test_a_saved_folder_has_what_the_models_class_knew(transformers, tmp_path):
    folder = save_files(tmp_path / "model", bert_files() | {"config.json": {"model_type": "bert"}})
    theirs = transformers.AutoTokenizer.from_pretrained(folder)
    fast.load(folder).save(tmp_path / "saved")
    again = transformers.AutoTokenizer.from_pretrained(tmp_path / "saved")
    assert again.special_tokens_map == theirs.special_tokens_map
    assert again(TEXTS, TEXTS[::-1], padding=True) == theirs(TEXTS, TEXTS[::-1], padding=True)


def test_saving_in_place_leaves_the_class_to_config_json(transformers, tmp_path):
    folder = shutil.copytree(DEMOS / "demo-bpe", tmp_path / "model")
    vocab = json.loads((folder / "vocab.json").read_bytes())
    vocab |= {
        piece: len(vocab) + n for n, piece in enumerate(["<s>", "</s>", "<unk>", "<pad>", "<mask>"])
    }
    save_files(folder, {"vocab.json": vocab, "config.json": {"model_type": "roberta"}})
    theirs = transformers.AutoTokenizer.from_pretrained(folder)
    with pytest.warns(UserWarning, match="puts other tokens around a text"):
        ours = fast.load(folder)
    assert ours.eos_id == theirs.eos_token_id
    ours.save(folder)
    again = transformers.AutoTokenizer.from_pretrained(folder)
    assert again.special_tokens_map == theirs.special_tokens_map
    assert again("a", "b") == theirs("a", "b")


def test_transformers_finds_tokens_that_were_added_to_a_models_own_files(transformers, tmp_path):
    [model] = (DEMOS / "demo-spm").glob("*.model")
    files = {"tokenizer.model": model.read_bytes()}
    folder = save_files(
        tmp_path / "in", files | {"tokenizer_config.json": {"tokenizer_class": "LlamaTokenizer"}}
    )
    fast.load(folder).with_tokens(["<tool>"], special=True).save(tmp_path / "out")
    theirs = transformers.AutoTokenizer.from_pretrained(folder)
    theirs.add_tokens(["<tool>"], special_tokens=True)
    again = transformers.AutoTokenizer.from_pretrained(tmp_path / "out")
    assert again("a<tool> b") == theirs("a<tool> b")
    assert again.special_tokens_map == theirs.special_tokens_map


@pytest.mark.parametrize("name", ["demo-bpe", "demo-spm"])
def test_load_and_save_keep_the_settings_of_a_wrapper(name, wrapper, half, tmp_path):
    settings = {"padding_side": "left", "model_max_length": 77, "chat_template": "{{ messages }}"}
    wrapped = wrapper(half.load(name), pad_token="<new>", **settings)
    wrapped.save_pretrained(tmp_path / "0")
    for source, target in "01", "12", "00":
        half.load(tmp_path / source).save(tmp_path / target)
        again = wrapper.from_pretrained(tmp_path / target)
        assert {key: getattr(again, key) for key in settings} == settings
        assert again(TEXTS, padding=True) == wrapped(TEXTS, padding=True)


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
