"""The vocabulary, `with_tokens` and `save`.

stored/sources-format-3.zip was written by running this file, with tests/support on the path. Never
write it again.
"""

import json
import pickle
import shutil
import tempfile
import warnings
from pathlib import Path

import hf_files
import pytest
from every_kind import SHAPES
from random_hf import Maker
from rank_files import save, small_model
from scenarios import DEMOS

from tokenmirror import fast, reference
from tokenmirror.reference.tokenizer import source_of

ARCHIVE = Path(__file__).parent.parent / "stored" / "sources-format-3"
TEXTS = ["The COVID covid<tool> <TOOL>the  1234 é\n\n  ", "a\u061db \u0558's 中文 <|x=y|>[CLS]", ""]
ALL = {"parse_special": True, "add_special": True}
SMALL_MODELS = pytest.mark.parametrize(
    "any_tokenizer",
    [name for name in SHAPES if name not in ("gpt2", "eva", "llama2", "t5")],
    indirect=True,
)


def extended(tokenizer):
    return tokenizer.with_tokens(["covid", "the", "", "covid"]).with_tokens(
        ["<tool>"], special=True
    )


def behaviour(tokenizer, texts=TEXTS):
    rows = [tokenizer.encode(text, **options) for text in texts for options in ({}, ALL)]
    return [rows, tokenizer.decode_batch(rows), tokenizer.eos_id, dict(tokenizer.special_tokens)]


def oracle_of(folder):
    import tokenizers

    return tokenizers.Tokenizer.from_file(folder / "tokenizer.json")


def content(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@SMALL_MODELS
def test_the_vocabulary_agrees_with_pieces_and_ids(any_tokenizer):
    ids, pieces = any_tokenizer.encode("the cat", **ALL), any_tokenizer.pieces("the cat", **ALL)
    assert list(map(any_tokenizer.id_to_token, ids)) == pieces
    assert list(map(any_tokenizer.token_to_id, pieces)) == ids
    assert any_tokenizer.vocab.items() >= any_tokenizer.special_tokens.items()
    assert any_tokenizer.token_to_id("no such piece") is None
    assert any_tokenizer.id_to_token(-1) is any_tokenizer.id_to_token(2**40) is None


@SMALL_MODELS
def test_added_tokens_survive_pickling_and_saving(any_tokenizer, half, tmp_path):
    size, texts = any_tokenizer.vocab_size, TEXTS[:: 2 if any_tokenizer.kind == "sapnous" else 1]
    tokenizer = extended(any_tokenizer)
    assert tokenizer.pieces("covid<tool>", parse_special=True)[-2:] == ["covid", "<tool>"]
    assert tokenizer.token_to_id("covid") == any_tokenizer.vocab.get("covid", size)
    assert any_tokenizer.vocab_size == size < tokenizer.vocab_size
    tokenizer.save(tmp_path)
    for again in pickle.loads(pickle.dumps(tokenizer)), half.load(tmp_path):
        assert behaviour(again, texts) == behaviour(tokenizer, texts)


@pytest.mark.parametrize("shape", ["qwen2", "bert-uncased", "mistral", "t5"])
def test_tokens_are_added_as_tokenizers_adds_them(half, shape, tmp_path):
    path = hf_files.save(hf_files.SHAPES[shape](), tmp_path)
    tokenizer, oracle = half.load(path), oracle_of(tmp_path)
    steps = (["covid", "the", "COVID"], False), (["<tool>", "1234"], True), (["1234"], False)
    for tokens, special in steps:
        tokenizer = tokenizer.with_tokens(tokens, special=special)
        (oracle.add_special_tokens if special else oracle.add_tokens)(tokens)
    oracle = oracle.compile()
    for text in TEXTS:
        ids = tokenizer.encode(text, **ALL)
        assert ids == list(oracle.encode(text).ids)
        assert tokenizer.decode(ids) == oracle.decode(ids, skip_special_tokens=False)


def test_wrong_tokens_are_refused(half):
    tokenizer = half.load("demo-bpe")
    wrong = {"a list": "ab", "no order": {"a", "b"}, "not int": [1], "roles": {"pad_token": "<p>"}}
    for message, tokens in wrong.items():
        with pytest.raises(TypeError, match=message):
            tokenizer.with_tokens(tokens)
    for token, message in ("\ud800", "surrogate"), ("a" * 2000, "limit"):
        with pytest.raises(ValueError, match=message):
            tokenizer.with_tokens([token])


def test_added_tokens_are_part_of_what_stored_results_name():
    plain = reference.load("demo-bpe")
    tokenizers = plain, plain.with_tokens(["zq"]), plain.with_tokens(["zq"], special=True)
    assert len({json.dumps(source_of(each).beyond_files()) for each in tokenizers}) == 3


@pytest.mark.parametrize("kind", ["tiktoken", "tekken", "wordpiece", "byte-bpe"])
def test_tokenizers_opens_what_can_be_a_tokenizer_json(kind, tmp_path):
    if kind == "byte-bpe":
        tokenizer = fast.load("demo-bpe")
    else:
        tokenizer = fast.load(tmp_path / "in", **small_model(kind, tmp_path / "in"))
    (tokenizer := extended(tokenizer)).save(tmp_path)
    oracle = oracle_of(tmp_path).compile()
    for text in TEXTS:
        assert list(oracle.encode(text).ids) == tokenizer.encode(text, **ALL)


def test_any_text_can_be_added_after_a_gap_in_the_ids(tmp_path):
    tokenizer = fast.load(tmp_path / "in", **small_model("tiktoken", tmp_path / "in"))
    (tokenizer := tokenizer.with_tokens(["🦊", "New York", "東京", "\n\n"])).save(tmp_path)
    text = "the🦊 the <|x=y|> New York 東京\n\n\n"
    ids = list(oracle_of(tmp_path).compile().encode(text).ids)
    assert ids == tokenizer.encode(text, **ALL) == fast.load(tmp_path).encode(text, **ALL)
    assert {703, 704, 705, 706} <= set(ids)
    tokenizer.with_tokens(["Ġ東"]).save(tmp_path)  # in a vocabulary, it would be the word " 東"
    assert not (tmp_path / "tokenizer.json").exists()


@pytest.mark.torch
@pytest.mark.transformers
@pytest.mark.parametrize("name", ["roberta", "falcon"])
def test_a_saved_file_has_the_windows_and_words_of_the_original(name, zoo, tmp_path):
    import tokenizers

    def windows(folder):
        oracle = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        oracle.enable_truncation(12, stride=1, strategy="only_second")
        first = oracle.encode("Who?", "It was 12345 of  them, 迈向充满希望")
        return [(w.ids, w.type_ids, w.word_ids, w.offsets) for w in (first, *first.overflowing)]

    fast.load(zoo / name).save(tmp_path)
    assert windows(tmp_path) == windows(zoo / name)


def test_merges_that_need_rounds_keep_their_own_files(tmp_path):
    vocab = json.loads((DEMOS / "demo-bpe/vocab.json").read_text(encoding="utf-8"))
    vocab = {piece: id_ for piece, id_ in vocab.items() if id_ < 256} | {"ab": 256, "aba": 257}
    save(tmp_path / "in", {"vocab.json": vocab, "merges.txt": b"#version: 0.2\nab a\na b\n"})
    fast.load(tmp_path / "in").save(tmp_path / "out")
    assert not (tmp_path / "out/tokenizer.json").exists()
    assert fast.load(tmp_path / "out").pieces("abab") == ["ab", "ab"]  # singly: aba, b


def test_random_files_are_written_anew(tmp_path):
    loaded = rewritten = 0
    for seed in range(80):
        try:
            with warnings.catch_warnings(action="ignore"):
                tokenizer = reference.load(hf_files.save(Maker(seed).file(), tmp_path))
        except ValueError:
            continue
        tokenizer.save(out := tmp_path / "out")
        loaded, rewritten = loaded + 1, rewritten + (not (out / "tokenmirror.json").exists())
        oracle = oracle_of(out).compile()
        for text in (Maker(seed + more).text() for more in range(5)):
            try:
                ids = tokenizer.encode(text, **ALL)
            except ValueError:
                continue
            assert list(oracle.encode(text).ids) == ids, seed
    assert rewritten > 0.8 * loaded > 40


def test_each_model_takes_the_place_of_the_one_before(half, tmp_path):
    save(tmp_path, {"added_tokens.json": {"old": 5000}, "config.json": {"model_type": "albert"}})
    for name in "demo-spm", "demo-bpe", "demo-cpm", "demo-spm", "demo-cpm", "demo-bpe":
        for tokenizer in extended(half.load(name)), half.load(name, corrected=True):
            tokenizer.save(tmp_path)
            assert behaviour(half.load(tmp_path)) == behaviour(tokenizer)
    assert (tmp_path / "config.json").exists()


@pytest.mark.parametrize("name", ["demo-bpe", "demo-spm"])
def test_saving_in_place_keeps_the_settings(name, tmp_path):
    folder = shutil.copytree(DEMOS / name, tmp_path / name)
    save(folder, {"tokenizer_config.json": {"chat_template": "{{ messages }}", "eos_token": "a"}})
    extended(fast.load(folder)).save(folder)
    assert "{{ messages }}" in (folder / "tokenizer_config.json").read_text()
    assert (again := fast.load(folder)).id_to_token(again.eos_id) == "a"


@pytest.mark.parametrize("name", ["demo-bpe", "demo-spm", "demo-cpm"])
def test_the_chat_template_and_added_tokens_go_to_a_new_folder(half, name, tmp_path):
    folder = shutil.copytree(DEMOS / name, tmp_path / "0")
    save(folder, {"tokenizer_config.json": {}, "chat_template.jinja": b"{{ messages }}"})
    tokenizer = extended(half.load(folder))
    tokenizer.save(tmp_path / "1")
    half.load(tmp_path / "1").save(tmp_path / "2")
    assert (tmp_path / "2" / "chat_template.jinja").read_text() == "{{ messages }}"
    assert behaviour(half.load(tmp_path / "2")) == behaviour(tokenizer)


@pytest.mark.parametrize("step", ["write_bytes", "replace", "unlink"])
def test_a_failed_save_changes_nothing(step, tmp_path, monkeypatch):
    fast.load("demo-bpe").save(tmp_path)
    tokenizer, before, real = fast.load("demo-spm"), content(tmp_path), getattr(Path, step)
    for turn in range(2):
        for folder in tmp_path, tmp_path / "new" / "deep":
            outcomes = [*[False] * turn, True]

            def failing(*arguments, outcomes=outcomes, **options):
                if outcomes and outcomes.pop(0):
                    raise OSError("the disk is full")
                return real(*arguments, **options)

            monkeypatch.setattr(Path, step, failing)
            with pytest.raises(OSError, match="full"):
                tokenizer.save(folder)
            assert content(tmp_path) == before


@pytest.mark.parametrize("step", ["mkdir", "write_bytes", "replace"])
def test_several_processes_may_save_one_tokenizer_at_once(step, tmp_path, monkeypatch):
    tokenizer, real = extended(fast.load("demo-spm")), getattr(Path, step)

    def overtaken(*arguments, **options):
        monkeypatch.undo()
        tokenizer.save(tmp_path / "new")
        return real(*arguments, **options)

    monkeypatch.setattr(Path, step, overtaken)
    tokenizer.save(tmp_path / "new")
    assert behaviour(fast.load(tmp_path / "new")) == behaviour(tokenizer)


def test_the_folder_loads_at_each_step_of_saving_again(tmp_path, monkeypatch):
    (tokenizer := fast.load("demo-bpe")).save(tmp_path)
    real, sizes = Path.replace, []

    def watched(*arguments):
        sizes.append(fast.load(tmp_path).vocab_size)
        return real(*arguments)

    monkeypatch.setattr(Path, "replace", watched)
    tokenizer.save(tmp_path)
    assert sizes == [tokenizer.vocab_size] * 2


def test_save_takes_a_folder(tmp_path):
    tokenizer = fast.load("demo-spm")
    with pytest.raises(ValueError, match="name of a file, and save needs a folder"):
        tokenizer.save(tmp_path / "tokenizer.json")
    tokenizer.save(tmp_path / "a" / ".." / "b")
    with pytest.raises(NotADirectoryError, match="is a file, and save needs a folder"):
        tokenizer.save(tmp_path / "b" / "tokenmirror.json")
    assert [path.name for path in tmp_path.iterdir()] == ["b"]


def test_a_manifest_that_no_longer_fits(tmp_path):
    extended(fast.load("demo-cpm")).save(tmp_path)
    manifest = json.loads((tmp_path / "tokenmirror.json").read_text())
    changes = {"sha256": "0"}, {"format": 9}, {"files": 1}, {"kind": []}, {"additions": []}
    messages = "another vocab.txt", "upgrade", "damaged", "damaged", "added tokens"
    for change, message in zip(changes, messages, strict=True):
        save(tmp_path, {"tokenmirror.json": manifest | change})
        with pytest.raises(ValueError, match=message):
            fast.load(tmp_path)
    hf_files.save(hf_files.SHAPES["t5"](), tmp_path)  # as another program would
    assert fast.load(tmp_path).kind == "hf"


@pytest.mark.torch
@pytest.mark.transformers
@pytest.mark.parametrize("name", ["demo-bpe", "demo-spm", "demo-cpm"])
def test_load_opens_what_save_pretrained_wrote(name, tmp_path):
    from tokenmirror.fast.transformers import TokenmirrorTokenizer

    extended(fast.load("demo-bpe")).save(tmp_path)
    wrapper = TokenmirrorTokenizer(fast.load(name).with_tokens(["zqx"]))
    wrapper.add_tokens(["covid"])
    wrapper.add_special_tokens({"eos_token": "<|done|>", "pad_token": "<|fill|>"})
    wrapper.save_pretrained(tmp_path)
    text = "a zqx covid<|done|><|fill|> b<tool>"
    tokenizer = fast.load(tmp_path)
    assert tokenizer.encode(text, **ALL) == wrapper.encode(text)
    assert TokenmirrorTokenizer.from_pretrained(tmp_path).encode(text) == wrapper.encode(text)
    assert tokenizer.eos_id == wrapper.eos_token_id
    assert tokenizer.special_ids == {*wrapper.all_special_ids, *wrapper.tokenizer.special_ids}


@pytest.mark.torch
@pytest.mark.transformers
@pytest.mark.parametrize("kind", ["tiktoken", "tekken", "wordpiece"])
def test_transformers_opens_a_saved_tokenizer_json(kind, tmp_path):
    from transformers import AutoTokenizer

    tokenizer = extended(fast.load(tmp_path / "in", **small_model(kind, tmp_path / "in")))
    tokenizer.save(tmp_path)
    theirs = AutoTokenizer.from_pretrained(tmp_path)
    assert list(map(theirs.encode, TEXTS)) == [tokenizer.encode(text, **ALL) for text in TEXTS]
    assert theirs.eos_token_id == tokenizer.eos_id


def test_what_was_stored_opens(half, tmp_path):
    shutil.unpack_archive(f"{ARCHIVE}.zip", tmp_path)
    for name, result in json.loads((tmp_path / "results.json").read_text()).items():
        assert behaviour(half.load(tmp_path / name)) == result
        assert behaviour(pickle.loads((tmp_path / f"{name}.pickle").read_bytes())) == result


def _store(folder):
    results = {}
    for name, corrected in ("demo-spm", False), ("demo-cpm", True):
        tokenizer = extended(fast.load(name, corrected=corrected))
        tokenizer.save(folder / name)
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(tokenizer))
        results[name] = behaviour(tokenizer)
    (folder / "results.json").write_text(json.dumps(results))
    shutil.make_archive(ARCHIVE, "zip", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        _store(Path(folder))
