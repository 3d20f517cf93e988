"""The files beside a model: their tokens count, and a setting that is not applied is named."""

import pickle
import shutil

import hf_files
import pytest
from rank_files import bert_files, demo_tokens, save, tekken
from scenarios import DEMOS

from tokenmirror import reference
from tokenmirror.reference.formats.model_file import model_hash
from tokenmirror.reference.tokenizer import source_of

CONFIG, ROLES, ADDED = "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"
MODELS = ["demo-bpe", "demo-spm", "demo-cpm", "qwen2", "bert-uncased", "tekken", "wordpiece"]


def made(model, folder):
    if model.startswith("demo-"):
        shutil.copytree(DEMOS / model, folder, dirs_exist_ok=True)
    elif model in hf_files.SHAPES:
        hf_files.save(hf_files.SHAPES[model](), folder)
    else:
        save(folder, {"tekken.json": tekken(demo_tokens())} if model == "tekken" else bert_files())
    return folder


def listed(id_, content, **flags):
    return {"added_tokens_decoder": {str(id_): {"content": content, "normalized": False, **flags}}}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("way", ["newer", "older"])
def test_a_folders_token_and_eos_are_the_models(half, tmp_path, model, way):
    plain = reference.load(made(model, tmp_path), corrected=True)
    id_, token = plain.vocab_size + 1, "<|dĠné|>"
    newer = {CONFIG: listed(id_, token, special=True) | {"eos_token": token}}
    older = {ADDED: {token: id_}, ROLES: {"eos_token": {"content": token}}}
    loaded = half.load(save(tmp_path, newer if way == "newer" else older), corrected=True)
    for tokenizer in loaded, pickle.loads(pickle.dumps(loaded)):
        assert (tokenizer.eos_id, tokenizer.special_tokens[token]) == (id_, id_)
        assert tokenizer.encode(f"a{token}", parse_special=True) == [*plain.encode("a"), id_]
        assert tokenizer.encode(f"a{token}") == plain.encode(f"a{token}")
        assert (tokenizer.decode([id_]), tokenizer.vocab_size) == (token, id_ + 1)


def test_mistral_with_a_new_eos(half, models, tmp_path):
    shutil.copy(models / "mistral/tokenizer.model", tmp_path)
    save(tmp_path, {ADDED: {"<|done|>": 32001}, CONFIG: {"eos_token": "<|done|>"}})
    for model in tmp_path, tmp_path / "tokenizer.model":
        tokenizer = half.load(model)
        assert tokenizer.encode("Hi<|done|>", parse_special=True) == [15359, 32001]
        assert (tokenizer.eos_id, tokenizer.decode([32001])) == (32001, "<|done|>")


@pytest.mark.parametrize("model", ["demo-bpe", "demo-spm"])
def test_flags_count_and_a_token_that_is_not_special_is_always_found(half, tmp_path, model):
    plain = reference.load(model)
    config = listed(9000, "zq", lstrip=True, single_word=True, normalized=True)
    tokenizer = half.load(save(made(model, tmp_path), {CONFIG: config}))
    assert tokenizer.encode("a  zq") == [*plain.encode("a"), 9000]
    assert tokenizer.encode("azq") == plain.encode("azq")


def test_the_models_hash_stays_and_the_folder_is_recorded_beside_it(tmp_path):
    plain = source_of(reference.load("demo-spm"))
    idle = source_of(
        reference.load(save(made("demo-spm", tmp_path), {ROLES: {"eos_token": "</s>"}}))
    )
    source = source_of(reference.load(save(tmp_path, {ADDED: {"zq": 9000}})))
    assert model_hash(source.files) == model_hash(plain.files)
    assert idle.beyond_files() == {}
    assert source.beyond_files()["folder"].keys() == {ROLES, ADDED}


def test_a_file_that_is_not_the_folders_model_has_none_of_its_settings(tmp_path):
    save(made("demo-spm", tmp_path), {ADDED: {"zq": 9000}})
    other = shutil.copy(tmp_path / "tokenizer.model", tmp_path / "other.model")
    assert reference.load(other).encode("zq") == reference.load("demo-spm").encode("zq") != [9000]


@pytest.mark.parametrize(
    ("model", "settings", "named"),
    [
        ("demo-spm", {"do_lower_case": True}, "do_lower_case=True"),
        ("demo-spm", {"keep_accents": False}, "keep_accents=False"),
        ("demo-spm", {"add_prefix_space": False}, "add_prefix_space=False"),
        ("demo-spm", {"add_bos_token": False}, "add_bos_token=False"),
        ("demo-spm", {"add_bos_token": True, "bos_token": "</s>"}, "bos_token='</s>'"),
        ("demo-spm", {"add_eos_token": True}, "add_eos_token=True"),
        ("demo-spm", {"legacy": False}, "legacy=False"),
        ("demo-spm", {"extra_ids": 100}, "extra_ids=100"),
        ("demo-spm", {"pad_token": "[pad]"}, r"gives '\[pad\]' a new id"),
        ("demo-spm", {"tokenizer_class": "XLMRobertaTokenizerFast"}, "XLMRoberta.*other ids"),
        ("demo-spm", listed(3, "<s>"), "'<s>' the id 3, but the model has it at 1"),
        ("demo-spm", listed(1, "<new>"), "'<new>' the id 1, which is that of '<s>'"),
        ("demo-bpe", {"add_prefix_space": True}, "add_prefix_space=True"),
        ("demo-bpe", {"pad_token": "!"}, "takes '!' out of a text"),
        ("demo-bpe", {"add_bos_token": True}, "add_bos_token=True"),
        ("demo-bpe", {"tokenizer_class": "Qwen2Tokenizer"}, "splits words in another way"),
        ("qwen2", {"add_prefix_space": True}, "add_prefix_space=True"),
        ("bert-uncased", {"do_lower_case": False}, "do_lower_case=False"),
        ("bert-uncased", {"strip_accents": False}, "strip_accents=False"),
        ("bert-uncased", {"tokenize_chinese_chars": False}, "tokenize_chinese_chars=False"),
        ("wordpiece", {"tokenizer_class": "BertJapaneseTokenizer"}, "BertJapaneseTokenizer"),
    ],
)
def test_a_setting_that_is_not_applied_is_named(tmp_path, model, settings, named):
    ids = reference.load(made(model, tmp_path)).encode("The café", add_special=True)
    with pytest.warns(UserWarning, match=f"tokenizer_config.json.*{named}"):
        tokenizer = reference.load(save(tmp_path, {CONFIG: settings}))
    assert tokenizer.encode("The café", add_special=True) == ids


def test_the_class_may_come_from_the_networks_config(tmp_path):
    save(made("demo-spm", tmp_path), {"config.json": {"model_type": "xlm-roberta"}})
    with pytest.warns(UserWarning, match="config.json has model_type='xlm-roberta'.*other ids"):
        reference.load(tmp_path)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("demo-spm", {"add_bos_token": True, "add_eos_token": False, "add_prefix_space": True}),
        ("demo-spm", {"do_lower_case": False, "legacy": True, "tokenizer_class": "LlamaTokenizer"}),
        ("demo-spm", listed(1, "<s>", special=True, normalized=True)),
        ("demo-bpe", {"add_prefix_space": False, "do_lower_case": True, "pad_token": None}),
        ("qwen2", {"add_bos_token": True}),
        ("t5", {"add_prefix_space": True}),
        ("t5", {"do_lower_case": True, "tokenizer_class": "PreTrainedTokenizerFast"}),
        ("bert-uncased", {"do_lower_case": True, "strip_accents": None, "add_prefix_space": True}),
    ],
)
def test_a_setting_that_changes_nothing_is_silent(tmp_path, model, settings):
    tokenizer = reference.load(save(made(model, tmp_path), {CONFIG: settings}))
    assert not source_of(tokenizer).folder


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({ADDED: b'{"a": 1'}, "added_tokens.json is cut off"),
        ({ADDED: {"zq": -1}}, "added_tokens.json gives a token -1"),
        ({CONFIG: listed("x", "zq")}, "tokenizer_config.json gives a token 'x'"),
        ({CONFIG: listed(9000, "zq", lstrip="false")}, "true or false for each flag of 'zq'"),
        ({CONFIG: {"added_tokens_decoder": [1]}}, "must have an object"),
        ({ROLES: {"eos_token": {"content": 2}}}, "special_tokens_map.json has .* not a token"),
    ],
)
def test_a_wrong_file_is_named_with_its_problem(tmp_path, files, message):
    with pytest.raises(ValueError, match=message):
        reference.load(save(made("demo-spm", tmp_path), files))


def test_a_folder_has_subfolders_but_no_revisions(half, tmp_path):
    made("demo-spm", tmp_path / "inner")
    assert half.load(tmp_path, subfolder="inner").kind == "sentencepiece"
    with pytest.raises(FileNotFoundError, match="has no subfolder 'other'"):
        half.load(tmp_path, subfolder="other")
    with pytest.raises(ValueError, match="only the Hub has a revision"):
        half.load(tmp_path / "inner", revision="v2")
