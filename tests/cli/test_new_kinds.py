"""Every command on a rank file, a tekken.json and BERT's vocab.txt, with `load`'s options."""

import json
import shlex

import numpy as np
import pytest
from command import run
from rank_files import PATTERN, small_model
from typer.testing import CliRunner

from tokenmirror import reference
from tokenmirror.cli import app
from tokenmirror.conformance import assert_conforms

TEXT = "the unable cafe 123"


def command(*args, status=0):
    result = CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


class Model:
    def __init__(self, kind, folder):
        self.folder, self.options = folder / "inner", small_model(kind, folder / "inner")
        self.tokenizer = reference.load(self.folder, **self.options)
        self.flags = ["--model", folder, "--subfolder", "inner"]
        if self.options:
            self.flags += ["--pattern", PATTERN, "--special-tokens", "<|x=y|>=702"]
            self.flags += ["--special-tokens", '{"<|endoftext|>": 700}']


@pytest.fixture(params=["tiktoken", "tekken", "wordpiece"])
def model(request, tmp_path):
    return Model(request.param, tmp_path)


def test_the_commands_on_one_text(model):
    text = TEXT + max(model.tokenizer.special_tokens)
    ids, flags = model.tokenizer.encode(text, parse_special=True), model.flags
    assert command("encode", text, "--parse-special", *flags).split() == list(map(str, ids))
    assert int(command("count", text, "--parse-special", *flags)) == len(ids)
    assert command("decode", *ids, *flags) == model.tokenizer.decode(ids)
    assert f"({ids[1]})" in command("explain", text, "--parse-special", *flags)
    compared = json.loads(command("compare", text, "--parse-special", "--json", *flags))
    assert compared["models"][0]["ids"] == ids


def test_tokenize_records_the_options(model, tmp_path):
    (tmp_path / "in.txt").write_text(TEXT)
    shown = command("tokenize", tmp_path / "in.txt", "-o", tmp_path / "out", "--json", *model.flags)
    assert np.load(tmp_path / "out.ids.npy").tolist() == model.tokenizer.encode(TEXT)
    assert json.loads(shown)["model"].items() >= model.options.items()


def test_vectors_record_the_options(model):
    lines = command("vectors", "-o", "-", "--count", 20, *model.flags).splitlines()
    header, *vectors = map(json.loads, lines)
    assert (header["kind"], len(vectors)) == (model.tokenizer.kind, 20)
    assert header.items() >= model.options.items()


def test_the_fast_half_and_tiktoken_conform(model):
    for against in ["fast"] if model.tokenizer.kind == "wordpiece" else ["fast", "tiktoken"]:
        assert_conforms(against, model.folder, inputs=150, parse_special=True, **model.options)


def test_a_finding_is_reproduced_with_the_options_but_not_the_token(tmp_path):
    flags = Model("tiktoken", tmp_path).flags
    done = run(
        "check", "--against", "py:builtins:len", "--only", '"a"', "--token", "made-up", *flags
    )
    line = next(line for line in done.stdout.decode().splitlines() if "reproduce" in line)
    assert "made-up" not in line
    assert done.returncode == run(*shlex.split(line)[2:]).returncode == 1


def test_compare_gives_the_pattern_to_the_rank_file_alone(tmp_path):
    folder = Model("tiktoken", tmp_path).folder
    shown = command("compare", "a", "-m", folder, "-m", "demo-bpe", "--pattern", PATTERN, "--json")
    assert [each["kind"] for each in json.loads(shown)["models"]] == ["tiktoken", "byte-bpe"]
    with pytest.raises(ValueError, match="only a rank file takes pattern"):
        command("compare", "a", "--pattern", PATTERN)
    with pytest.raises(ValueError, match="takes TOKEN=ID"):
        command("encode", "a", "--special-tokens", "<s>")
