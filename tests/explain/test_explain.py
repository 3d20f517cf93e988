"""`explain` and `compare`. The page in a browser is in browser/."""

import json
import re

import pytest
import sentencepiece
from command import on_terminal, run
from hypothesis import given, settings
from kit import write_model
from strategies import OPTIONS, texts_for

from tokenmirror import reference
from tokenmirror.explain import explain as panels_of
from tokenmirror.reference.tokenizer import pipeline_of

pytestmark = pytest.mark.no_sanitizer


def explain(tokenizer, text, **options):
    return panels_of(pipeline_of(tokenizer), text, **options)


@pytest.fixture(scope="session")
def half():
    return reference


def labels(step):
    return [bar.label for bar in step.bars if bar.look != "tried"]


def steps_of(title, tokenizer, text):
    return next(stage.steps for stage in explain(tokenizer, text) if stage.title == title)


def test_the_ids_are_encodes_and_each_bar_lies_on_its_cells(any_tokenizer):
    @settings(max_examples=25)
    @given(texts_for(any_tokenizer).map(lambda text: text[:50]), OPTIONS)
    def check(text, options):
        stages = explain(any_tokenizer, text, **options)
        ids = [int(bar.detail) for bar in stages[-1].steps[0].bars]
        assert ids == any_tokenizer.encode(text, **options)
        for step in (step for stage in stages for step in stage.steps):
            assert all(0 <= bar.start <= bar.end <= len(step.cells) for bar in step.bars)

    check()


def test_each_merge_has_its_line_number_in_the_merges_file(models):
    lines = (models / "gpt2" / "merges.txt").read_text(encoding="utf-8").splitlines()[1:]
    steps = steps_of("Merges", reference.load(models / "gpt2", kind="byte-bpe"), "Tokenizers")
    assert labels(steps[-1]) == ["Token", "izers"]
    assert len(steps) == 1 + len("Tokenizers") - 2
    for step in steps[1:]:
        rank, left, right = re.fullmatch(r"rank (\d+): (.+) \+ (.+)", step.note).groups()
        assert lines[int(rank)] == f"{left} {right}"


@pytest.mark.parametrize(
    ("file", "title"), [("llama2/tokenizer.model", "Merges"), ("t5/spiece.model", "Lattice")]
)
def test_the_stages_end_where_sentencepiece_does(models, file, title):
    text, tokenizer = "Untangle  ﬁshnets", reference.load(models / file)
    oracle = sentencepiece.SentencePieceProcessor(str(models / file))
    assert "".join(labels(steps_of("Normalized", tokenizer, text)[0])) == oracle.normalize(text)
    assert labels(steps_of(title, tokenizer, text)[-1]) == oracle.encode_as_pieces(text)


def test_cpm_shows_the_route_the_tags_and_the_tries(models):
    tokenizer, text = reference.load(models / "cpm2"), "他来到了网易杭研大厦"  # jieba's own example
    assert " ".join(labels(*steps_of("Route", tokenizer, text))) == "他 来到 了 网易 杭 研 大厦"
    assert labels(*steps_of("HMM", tokenizer, text)) == ["B", "E"]
    assert "tries 杭研; takes 杭" in [step.note for step in steps_of("WordPiece", tokenizer, text)]


def test_a_long_text_is_refused(models):
    with pytest.raises(ValueError, match="501 characters; explain takes at most 500"):
        explain(reference.load("demo-bpe"), "a" * 501)
    with pytest.raises(ValueError, match="the normalized text has 1801"):
        explain(reference.load(models / "t5" / "spiece.model"), "ﷺ" * 100)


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
