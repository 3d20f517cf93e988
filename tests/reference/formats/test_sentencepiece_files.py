"""Finding a SentencePiece model, and refusing a broken one."""

import random
import shutil
from array import array

import pytest
from huggingface_hub import constants
from scenarios import DEMOS
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from sentencepiece_models import BYTE, CONTROL, NORMAL, TEXT, UNKNOWN, UNUSED, Trio, make_up, train

from tokenmirror import fast, reference

DEMO = DEMOS / "demo-spm" / "tokenizer.model"
IDS = SentencePieceProcessor(model_file=str(DEMO)).encode("the end")
A = ("a", -1, NORMAL)


def load(half, data, folder):
    (folder / "my.model").write_bytes(data)
    return half.load(folder / "my.model")


@pytest.mark.parametrize("name", ["tokenizer.model", "spiece.model", "any name.model"])
def test_a_model_is_found_by_its_file_or_folder(half, name, tmp_path):
    shutil.copy(DEMO, tmp_path / name)
    for tokenizer in half.load(tmp_path), half.load(tmp_path / name):
        assert (tokenizer.kind, tokenizer.encode("the end")) == ("sentencepiece", IDS)


def test_a_versioned_name_is_a_model_too(half, tmp_path):
    assert half.load(shutil.copy(DEMO, tmp_path / "tokenizer.model.v3")).encode("the end") == IDS


def test_of_several_models_only_a_usual_name_is_chosen(half, tmp_path):
    for name in "source.model", "target.model":
        (tmp_path / name).write_bytes(train())
    with pytest.raises(ValueError, match=r"several models \(source\.model, target\.model\)"):
        half.load(tmp_path)
    shutil.copy(DEMO, tmp_path)
    assert half.load(tmp_path).encode("the end") == IDS


def test_a_hub_repository_may_use_any_usual_name(half, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    repository, commit = tmp_path / "models--someone--t5", "0" * 40
    for folder in f"snapshots/{commit}", f".no_exist/{commit}", "refs":
        (repository / folder).mkdir(parents=True)
    (repository / "refs" / "main").write_text(commit)
    (repository / ".no_exist" / commit / "tokenizer.model").touch()
    shutil.copy(DEMO, repository / "snapshots" / commit / "spiece.model")
    assert half.load("someone/t5", kind="sentencepiece").encode("the end") == IDS


@pytest.mark.parametrize("name", ["llama2/tokenizer.model", "mistral/tokenizer-v3.model", "t5"])
def test_special_tokens_are_the_control_and_unknown_pieces(half, models, name):
    tokenizer = half.load(models / name)
    library = SentencePieceProcessor(model_file=str(models / name.replace("t5", "t5/spiece.model")))
    special = {i for i in range(len(library)) if library.is_control(i) or library.is_unknown(i)}
    assert (tokenizer.vocab_size, tokenizer.special_ids) == (len(library), special)
    assert tokenizer.eos_id == library.eos_id()
    has_bos = library.bos_id() >= 0
    assert tokenizer.encode("a b", add_special=True) == library.encode("a b", add_bos=has_bos)
    parted = [*library.encode("a"), library.eos_id(), *library.encode("b")]
    assert tokenizer.encode("a</s>b", parse_special=True) == parted
    assert tokenizer.pieces("a 🦊") == library.id_to_piece(library.encode("a 🦊"))


def test_a_model_that_is_cut_off_anywhere_is_refused(half, tmp_path):
    data = train(model_type="char", normalization_rule_name="identity")
    for size in range(len(data)):
        with pytest.raises(ValueError, match=r"my\.model (is cut off|has no pieces)"):
            load(half, data[:size], tmp_path)


def with_map(units, replacements=b"a\0", size=1024):
    filled = array("I", [1 << 31] * 256)
    for place, unit in ({0: 1 << 10} | units).items():
        filled[place] = unit
    packed = size.to_bytes(4, "little") + filled.tobytes() + replacements
    return make_up("BPE", [A], precompiled_charsmap=packed)


RULE = {64: 65 | 1 << 8 | (64 ^ 2) << 10}  # `A`, whose value lies at 2
BROKEN = {
    "HTML page": b"<!DOCTYPE html><html>",
    "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1",
    "not a SentencePiece model": b'{"vocab": {}}',
    "not UTF-8|not a SentencePiece": make_up("BPE", [("é", 0, NORMAL)]).replace(b"\xa9", b"A"),
    "empty piece": make_up("BPE", [("", 0, NORMAL)]),
    "over 7999 bytes": make_up("BPE", [("é" * 4000, 0, NORMAL)]),
    "NUL": make_up("BPE", [("a\0", 0, NORMAL)]),
    "'a' twice": make_up("BPE", [A, ("a", 0, CONTROL)]),
    "one unknown piece, not 2": make_up("BPE", [("?", 0, UNKNOWN)]),
    "no byte fallback": make_up("BPE", [("<0x00>", 0, BYTE)]),
    "<0x00> to <0xFF>": make_up("BPE", [("<0xGG>", 0, BYTE)], byte_fallback=True),
    "not a number": make_up("BPE", [("a", float("nan"), NORMAL)]),
    "infinite": make_up("UNIGRAM", [("a", float("-inf"), NORMAL)]),
    "unused piece of over 100": make_up("BPE", [("a" * 101, 0, UNUSED)]),
    "map: its parts have the wrong sizes": with_map({}, size=2048),
    "map: its replacements are not UTF-8": with_map({}, b"\xff\0"),
    "map: a step leads outside": with_map({64: 65 | 999 << 10}),
    "map: it has a circle": with_map({64: 65 | (64 ^ 1) << 10}),
    "map: a rule has no replacement": with_map(RULE | {2: 1 << 31 | 2}),
    "a rule has no replacement": with_map(RULE | {2: 1 << 31 | 1}, "é\0".encode()),
}


@pytest.mark.parametrize(("message", "data"), BROKEN.items(), ids=list(BROKEN))
def test_a_broken_model_is_named(half, message, data, tmp_path):
    with pytest.raises(ValueError, match=rf"my\.model .*({message})"):
        load(half, data, tmp_path)
    with pytest.raises(RuntimeError, match=message):
        half.ExLlamaTokenizer(tmp_path / "my.model", tensors="np")


def test_odd_models_that_the_library_accepts(tmp_path):
    no_unknown = ModelProto.FromString(make_up("BPE", [A], byte_fallback=True))
    del no_unknown.pieces[0]
    for data in [
        no_unknown.SerializeToString(),
        make_up("UNIGRAM", [A, ("a", 0, CONTROL)]),
        make_up("BPE", [A, ("aa", float("-inf"), NORMAL), ("aaa", float("inf"), NORMAL)]),
        make_up("BPE", [A, *(("a" * n, n, UNUSED) for n in range(2, 101))]),
        make_up("UNIGRAM", [("a", -3e38, NORMAL), ("aa", 3e38, NORMAL), ("aaa", -3e38, NORMAL)]),
    ]:
        Trio(data, tmp_path).check_text("a aaaaa A " + "a" * 250)


def test_a_damaged_character_map_is_refused_or_read_alike(tmp_path):
    rules = tmp_path / "rules.tsv"
    rules.write_text("74 68\tFE\n74 68 65\t20 54\n6F\t\n4E2D\t20 20\nE9\t65 301\n")
    proto = ModelProto.FromString(train(normalization_rule_tsv=str(rules)))
    whole, rng, loaded = proto.normalizer_spec.precompiled_charsmap, random.Random(0), 0
    for _ in range(200):
        damaged = bytearray(whole)
        for _ in range(rng.randint(1, 30)):
            damaged[rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        proto.normalizer_spec.precompiled_charsmap = bytes(damaged)
        results = []
        for half in reference, fast:
            try:
                tokenizer = load(half, proto.SerializeToString(), tmp_path)
            except ValueError as error:
                results.append(str(error))
            else:
                results.append(tokenizer.encode(TEXT[:300] + "中é\0"))
        assert results[0] == results[1]
        loaded += isinstance(results[0], list)
    assert 20 < loaded < 180
