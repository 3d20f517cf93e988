"""Format 2 of a tokenizer: the later kinds, a rank file's options and a folder's settings.

stored/sources-format-2.zip was written by running this file, in the `transformers` environment
with tests/support on the path. Never write it again.
"""

import importlib
import json
import pickle
import shutil
import tempfile
from pathlib import Path

import pytest
from rank_files import bert_files, save, small_model
from scenarios import DEMOS

from tokenmirror import fast, reference

ARCHIVE = Path(__file__).parent / "stored" / "sources-format-2"
TEXT = "The Café 1234<|x=y|><|done|>[INST]"


def result_of(tokenizer):
    ids = tokenizer.encode(TEXT, parse_special=True, add_special=True)
    return [tokenizer.kind, tokenizer.eos_id, ids]


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(f"{ARCHIVE}.zip", tmp_path)
    return json.loads((tmp_path / "results.json").read_text())


def test_pickles_open(stored, tmp_path):
    for name, result in stored.items():
        assert result_of(pickle.loads((tmp_path / f"{name}.pickle").read_bytes())) == result


@pytest.mark.torch
@pytest.mark.transformers
def test_saved_transformers_tokenizers_open(stored, tmp_path):
    for name, result in stored.items():
        assert result_of(_wrapper().from_pretrained(tmp_path / name).tokenizer) == result


def test_what_format_1_can_hold_is_still_written_in_it():
    assert reference.load("demo-spm").__getstate__()["format"] == 1


def _wrapper():
    return importlib.import_module("tokenmirror.fast.transformers").TokenmirrorTokenizer


def _store(folder, scratch):
    options = {kind: small_model(kind, scratch / kind) for kind in ("tiktoken", "tekken")}
    save(scratch / "wordpiece", bert_files(do_lower_case=False))
    done = {
        "added_tokens.json": {"<|done|>": 900},
        "tokenizer_config.json": {"eos_token": "<|done|>"},
    }
    save(shutil.copytree(DEMOS / "demo-spm", scratch / "folder"), done)
    results = {}
    for model in scratch.iterdir():
        tokenizer = fast.load(model, **options.get(model.name, {}))
        results[model.name] = result_of(tokenizer)
        (folder / f"{model.name}.pickle").write_bytes(pickle.dumps(tokenizer))
        _wrapper()(tokenizer).save_pretrained(folder / model.name)
    (folder / "results.json").write_text(json.dumps(results))
    shutil.make_archive(ARCHIVE, "zip", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as scratch:
        _store(Path(folder), Path(scratch))
