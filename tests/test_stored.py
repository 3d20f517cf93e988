"""What a release has stored must open in every later one, and give what it gave then.

stored/tokenizers-format-1.zip was written by running this file, in the `transformers` environment.
Never write it again. A new format gets an archive of its own beside it.
"""

import importlib
import json
import pickle
import shutil
import tempfile
from pathlib import Path

import pytest
from scenarios import DEMOS

from tokenmirror import fast, reference
from tokenmirror.reference.storage.pickling import FORMAT

STORED = Path(__file__).parent / "stored"
TEXT = "Hello,  café [new] 12!"
CALLS = {
    "Batch": lambda batch: batch.tolist(),
    "ByteBPEProcessor": lambda processor: processor.encode_as_ids(TEXT),
    "EncDecTokenizer": lambda tokenizer: tokenizer.encode(TEXT + "中文"),
    "ExLlamaTokenizer": lambda tokenizer: tokenizer.encode(TEXT).tolist(),
    "SapnousTokenizer": lambda tokenizer: tokenizer([TEXT, "a"], padding=True)["input_ids"],
    "Tokenizer": lambda tokenizer: tokenizer.encode(TEXT, add_special=True),
    "TokenmirrorTokenizer": lambda tokenizer: tokenizer([TEXT, "a"], padding=True).input_ids,
    "WordpieceTokenizer": lambda tokenizer: tokenizer.tokenize("abc"),
}


def result_of(thing):
    name = type(thing).__name__
    return [name, type(thing).__module__.split(".")[1], CALLS[name](thing)]


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request, tmp_path):
    shutil.unpack_archive(STORED / f"tokenizers-format-{request.param}.zip", tmp_path)
    return tmp_path, json.loads((tmp_path / "results.json").read_text())


def test_pickles_open(stored):
    folder, results = stored
    opened = {f.stem: result_of(pickle.loads(f.read_bytes())) for f in folder.glob("*.pickle")}
    assert opened == results["pickles"]


def test_a_saved_sapnous_opens(stored):
    folder, results = stored
    assert (
        result_of(fast.SapnousTokenizer.from_pretrained(folder / "sapnous")) == results["sapnous"]
    )


@pytest.mark.torch
@pytest.mark.transformers
def test_a_saved_transformers_tokenizer_opens(stored):
    folder, results = stored
    wrapper = importlib.import_module("tokenmirror.fast.transformers").TokenmirrorTokenizer
    assert result_of(wrapper.from_pretrained(folder / "wrapped")) == results["wrapped"]
    assert result_of(pickle.loads((folder / "wrapped.bin").read_bytes())) == results["wrapped"]


def _things(half, scratch):
    files = {"vocab": DEMOS / "demo-bpe/vocab.json", "merges": DEMOS / "demo-bpe/merges.txt"}
    sapnous = half.SapnousTokenizer(*files.values(), corrected=True, padding_side="left")
    sapnous.add_tokens(["[new]"])
    vocab = {"[UNK]": 0, "Hello": 1, ",": 2}
    model = {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##"}
    fields = {"pre_tokenizer": {"type": "BertPreTokenizer"}, "model": model | {"vocab": vocab}}
    (scratch / "tokenizer.json").write_text(json.dumps(fields))
    return {
        **{name: half.load(name) for name in ("demo-bpe", "demo-cpm", "demo-spm")},
        "hf": half.load(scratch),
        "sapnous-kind": half.load("demo-bpe", kind="sapnous"),
        "batch": half.load("demo-bpe").encode_batch([TEXT, ""]),
        "curated": half.ByteBPEProcessor.load_from_files(**files),
        "sapnous": sapnous,
        "cpm": half.EncDecTokenizer("demo-cpm", corrected=True),
        "wordpiece": half.WordpieceTokenizer({"a": 0, "bc": 1, "##bc": 2}),
        "exllama": half.ExLlamaTokenizer(DEMOS / "demo-spm/tokenizer.model", tensors="np"),
    }


def _store(folder, scratch):
    halves = {"reference": reference, "fast": fast}
    things = {
        f"{side}-{name}": thing
        for side, half in halves.items()
        for name, thing in _things(half, scratch).items()
    }
    for name, thing in things.items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(thing))
    wrapper = importlib.import_module("tokenmirror.fast.transformers").TokenmirrorTokenizer
    saved = {"sapnous": things["fast-sapnous"], "wrapped": wrapper(things["fast-demo-spm"])}
    saved["wrapped"].add_special_tokens({"pad_token": "[new]"})
    (folder / "wrapped.bin").write_bytes(pickle.dumps(saved["wrapped"]))
    results = {"pickles": {name: result_of(thing) for name, thing in things.items()}}
    for name, thing in saved.items():
        thing.save_pretrained(folder / name)
        results[name] = result_of(thing)
    (folder / "results.json").write_text(json.dumps(results))
    shutil.make_archive(STORED / f"tokenizers-format-{FORMAT}", "zip", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as scratch:
        _store(Path(folder), Path(scratch))
