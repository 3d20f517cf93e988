"""The function `explain`, and the commands `explain` and `compare`."""

import json

import pytest
from command import on_terminal, run
from kit import write_model
from scenarios import DEMOS

from tokenmirror import reference

pytestmark = pytest.mark.no_sanitizer


def test_the_function_gives_what_the_command_does(half):
    text = "the é<|endoftext|>"
    explained = half.explain(half.load("demo-bpe"), text, parse_special=True)
    assert f"{explained}\n" == run("explain", text, "--parse-special").stdout.decode()
    assert repr(explained) == str(explained)
    assert "explain" in half.__all__


def test_the_function_names_a_wrong_argument(half):
    with pytest.raises(TypeError, match=r"takes a Tokenizer, .* not str"):
        half.explain("demo-bpe", "a")
    with pytest.raises(TypeError, match="must be a str, not bytes"):
        half.explain(half.load("demo-bpe"), b"a")
    with pytest.raises(KeyError, match="beyond Latin-1"):
        half.explain(half.load(DEMOS / "demo-bpe", kind="sapnous"), "☃")


def test_without_serve_the_last_model_counts():
    done = run("explain", "a", "-m", "demo-cpm", "-m", "demo-spm")
    assert "▁a".encode() in done.stdout
    assert b"using the last --model, demo-spm" in done.stderr


def test_a_long_text_is_refused(models):
    with pytest.raises(ValueError, match="501 characters; explain takes at most 500"):
        reference.explain(reference.load("demo-bpe"), "a" * 501)
    with pytest.raises(ValueError, match="the normalized text has 1801"):
        reference.explain(reference.load(models / "t5" / "spiece.model"), "ﷺ" * 100)


def test_the_manuals_example_is_what_the_command_prints(models, pytestconfig):
    shown = run("explain", "aren't", "--model", models / "gpt2").stdout.decode()
    assert "(470)" in shown
    assert shown in (pytestconfig.rootpath / "docs" / "command.md").read_text(encoding="utf-8")


def test_jieba_stays_quiet():
    result = run("explain", "你好", "--model", "demo-cpm")
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.parametrize("command", ["explain", "compare"])
def test_text_cannot_command_the_terminal(command):
    shown = on_terminal(command, "\x1b[2J\u202e[/b]", "--model", "demo-spm")
    assert "<0x1B>" in shown
    assert "\x1b[2J" not in shown
    assert "\u202e" not in shown


def test_the_page_is_not_written_over_the_text_or_the_model(tmp_path):
    model = write_model(tmp_path / "model")
    (text := tmp_path / "a.txt").write_text("mine")
    for kept in text, model / "vocab.json":
        before = kept.read_bytes()
        done = run("explain", "--file", text, "--model", model, "--html", kept)
        assert (done.returncode, kept.read_bytes()) == (2, before)
        assert b"also an input" in done.stderr


def test_the_page_goes_through_a_link_or_to_standard_output(tmp_path):
    (link := tmp_path / "link.html").symlink_to("page.html")
    run("explain", "é", "--html", link)
    printed = run("explain", "é", "--html", "-", cwd=tmp_path).stdout
    assert printed.startswith(b"<!doctype html>")
    assert (link.is_symlink(), (tmp_path / "page.html").read_bytes()) == (True, printed)


def test_compare(models):
    both = ("-m", models / "gpt2", "-m", models / "llama2")
    found = json.loads(run("compare", "Hello", "--json", *both).stdout)["models"]
    assert [model["ids"] for model in found] == [[15496], [15043]]
    assert "1 token: ▁Hello" in run("compare", "Hello", *both).stdout.decode()
    refused = run("compare", "a", *both, *["--kind", "cpm"] * 3)
    assert (refused.returncode, b"each of the 2 models" in refused.stderr) == (2, True)
