"""`tokenmirror train`, and the counting of words in files."""

import gzip
import json

import pytest
from command import run
from training import ALGORITHMS, PROSE, TEXTS, file_of

from tokenmirror import fast, reference
from tokenmirror.corpus import sizes
from tokenmirror.corpus.options import InputOptions
from tokenmirror.corpus.word_counts import count_words
from tokenmirror.fast.training.trainer import CTrainer
from tokenmirror.reference.training.trainer import Trainer

TEXT = "\n".join(TEXTS)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def content(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_it_saves_what_the_function_gives(tmp_path):
    lines = "\n".join(["{", *(json.dumps({"t": text}) for text in PROSE)])
    (tmp_path / "in.gz").write_bytes(gzip.compress(lines.encode()))
    reading = "in.gz", "--field=t", "--on-error=skip", "--threads=2", "--json"
    model = "--algorithm=unigram", "--like=demo-spm", "--special-token=<s>", "--special-token=</s>"
    done = run("train", "-o", "new/out", "--vocab-size=450", *model, *reading)
    assert json.loads(done.stdout)["vocab_size"] == 450
    assert b"skipped in.gz, line 1" in done.stderr
    options = {"algorithm": "unigram", "like": "demo-spm", "special_tokens": ["<s>", "</s>"]}
    fast.train(PROSE, vocab_size=450, **options).save("expected")
    assert content(tmp_path / "new/out") == content(tmp_path / "expected")


def test_a_folder_keeps_its_other_files_and_its_tokenizer_is_no_input(tmp_path):
    fast.load("demo-bpe").save("data")
    (tmp_path / "data/text").write_bytes(b"ab ab")
    done = run("train", "-o", "data", "--vocab-size=300", "data")
    assert done.stdout == b"data: bpe, 258 ids, from 2 distinct words\n"
    assert b"warning: the text is too little for 300 pieces" in done.stderr
    assert fast.load("data").pieces("ab ab") == ["ab", "Ġab"]
    assert (tmp_path / "data/text").read_bytes() == b"ab ab"


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["-o", "out"], b"", "no text to train on"),
        (["-o", "out", "--lines"], b"a\n\xff\n", "standard input, line 2: not utf-8"),
        (["-o", "out", "out/tokenizer.json"], b"", "both an input and an output"),
        (["-o", "-"], b"a", "not to standard output"),
        (["-o", "out/tokenizer.json/below"], b"a", "tokenizer.json is a file"),
    ],
)
def test_a_mistake_leaves_the_folder_as_it_was(tmp_path, arguments, stdin, message):
    reference.train(["ab"], vocab_size=257).save("out")
    before = content(tmp_path / "out")
    done = run("train", "--vocab-size=300", *arguments, stdin=stdin)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert message in done.stderr.decode()
    assert content(tmp_path / "out") == before


def trained_on_files(trainer, inputs, on_error="stop", **options):
    return file_of(trainer.learn(count_words(trainer, inputs, InputOptions(**options), on_error)))


@pytest.mark.parametrize("trainer_class", [Trainer, CTrainer])
@pytest.mark.parametrize(
    ("algorithm", "like"), [*((a, None) for a in ALGORITHMS), ("bpe", "demo-spm")]
)
def test_a_long_document_is_counted_as_if_whole(
    tmp_path, monkeypatch, trainer_class, algorithm, like
):
    (tmp_path / "in").write_bytes(TEXT.encode())
    expected = file_of(reference.train([TEXT], vocab_size=400, algorithm=algorithm, like=like))
    monkeypatch.setattr(sizes, "BLOCK", 20)
    monkeypatch.setattr(sizes, "LONGEST_UNCUT", 1000)  # so that it must be cut
    assert trained_on_files(trainer_class(400, algorithm, (), like, 3), ["in"]) == expected


@pytest.mark.parametrize("trainer_class", [Trainer, CTrainer])
@pytest.mark.parametrize("block", [20, sizes.BLOCK])
def test_nothing_of_a_skipped_record_is_counted(tmp_path, monkeypatch, trainer_class, block):
    bad = [b'{"t": "' + b"zq " * 50 + end + b" zq" * 50 + b'"}' for end in (b"\xff", rb"\ud800")]
    good = [json.dumps({"t": text}).encode() for text in PROSE[:6]]
    (tmp_path / "in").write_bytes(b"\n".join([*good[:3], *bad, *good[3:]]))
    plain = [text.encode() for text in PROSE[:6]]
    (tmp_path / "plain").write_bytes(b"\n".join([*plain[:3], bad[0], *plain[3:]]))
    expected = file_of(reference.train(PROSE[:6], vocab_size=280))
    monkeypatch.setattr(sizes, "BLOCK", block)
    for name, options in ("in", {"field": "t"}), ("plain", {"lines": True}):
        trainer = trainer_class(280, "bpe", (), None, 2)
        with pytest.warns(UserWarning, match=f"skipped {name}, line"):
            assert trained_on_files(trainer, [name], "skip", **options) == expected
