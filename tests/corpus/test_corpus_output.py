"""Megatron's format, and runs that race for one prefix."""

import errno
import json
import multiprocessing
import time
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from corpus_files import TOK, bytes_of, encoded, json_lines
from effort import THOROUGH
from scenarios import ROOT
from systems import IS_WINDOWS, windows_lacks

from tokenmirror import fast
from tokenmirror.corpus.writers import MegatronWriter

pytestmark = pytest.mark.usefixtures("in_empty_folder")

TEXTS = ["Hello, world", "", "so on " * 20, *"abcdefghijk"]
RACERS, ROUNDS = 8, 2000 if THOROUGH else 10


def wide_model():
    Path("vocab.json").write_text(json.dumps({"a": 70_000, "b": 1}))
    Path("merges.txt").write_text("#version: 0.2\n")
    return fast.load(".")


def as_megatron(texts, tokenizer=TOK):
    Path("in").write_bytes(json_lines(texts))
    return fast.tokenize_files(tokenizer, "in", "out", field="text", format="megatron")


def test_megatron_has_the_same_manifest_and_a_bin_that_nanogpt_reads(any_block):
    manifest = as_megatron(TEXTS)
    assert manifest == fast.tokenize_files(TOK, "in", "other", field="text")
    assert list(bytes_of("out")) == ["bin", "idx", "manifest.json"]
    assert np.memmap("out.bin", np.uint16, "r").tolist() == list(chain(*encoded(TEXTS)))


def test_megatron_format_1_is_written_byte_for_byte(half, any_block):
    """The stored .bin and .idx are as megatron-core 0.16's own builder wrote them."""
    given, stored = ROOT / "tests/stored/corpus-format-1", ROOT / "tests/stored/corpus-megatron-1"
    options = {"lines": True, "eos": True, "format": "megatron"}
    half.tokenize_files(half.load(given / "model"), given / "input.txt", "out", **options)
    assert bytes_of("out") == bytes_of(stored / "corpus")


def test_wide_ids_are_int32_for_megatron():
    assert as_megatron(["ab"], wide_model())["dtype"] == "int32"
    assert np.fromfile("out.bin", "<i4").tolist() == [70_000, 1]


@pytest.mark.torch
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("is_wide", [False, True])
def test_megatron_core_reads_it_and_would_write_the_same(any_block, is_wide):
    import torch
    from megatron.core.datasets.indexed_dataset import IndexedDataset, IndexedDatasetBuilder

    tokenizer, texts = (wide_model(), ["ab", "", "bba"] * 5) if is_wide else (TOK, TEXTS)
    manifest, rows = as_megatron(texts, tokenizer), list(map(tokenizer.encode, texts))
    for mmap in True, False:
        dataset = IndexedDataset("out", mmap=mmap)
        assert [dataset[n].tolist() for n in range(len(dataset))] == rows
    builder = IndexedDatasetBuilder("theirs.bin", np.dtype(manifest["dtype"]).type)
    for row in rows:
        builder.add_document(torch.tensor(row), [len(row)])
    builder.finalize("theirs.idx")
    assert bytes_of("theirs").items() < bytes_of("out").items()


def test_a_document_too_long_for_megatrons_index_is_refused(any_block, monkeypatch):
    monkeypatch.setattr(MegatronWriter, "MOST_IDS", 20)
    with pytest.raises(ValueError, match="over 20 ids, which Megatron's index cannot hold"):
        as_megatron(TEXTS)


def test_another_format_replaces_the_earlier_output_but_no_other_programs_files():
    as_megatron(TEXTS)
    fast.tokenize_files(TOK, "in", "out", field="text")
    assert list(bytes_of("out")) == ["ids.npy", "offsets.npy", "manifest.json"]
    Path("out.bin").write_text("someone's text")
    for _ in "12":
        fast.tokenize_files(TOK, "out.bin", "out")
    assert Path("out.bin").read_text() == "someone's text"
    with pytest.raises(ValueError, match="both an input and an output"):
        fast.tokenize_files(TOK, "out.bin", "out", format="megatron")


@windows_lacks("flock")
def test_a_file_system_with_no_locks_gets_a_warning(tokenize, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    with pytest.warns(UserWarning, match="no locks"):
        assert tokenize(b"a") == encoded("a")
    assert not Path("out.unfinished").exists()


def run_as(racer, prefix):
    format = ["npy", "megatron"][racer % 2]
    fast.tokenize_files(TOK, f"in{racer}", prefix, lines=True, threads=1, format=format)


def race(racer, barrier, errors, refusals):
    for _ in range(ROUNDS):
        barrier.wait()
        while True:
            try:
                run_as(racer, "race/out")
            except Exception as error:
                if str(error) == f"another run is writing {Path('race/out').resolve()}":
                    refusals[racer] += 1
                    time.sleep(0)
                    continue
                errors.put(repr(error))
            break
        barrier.wait()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_racing_runs_leave_one_runs_whole_output():
    """Each tries again at once when it is refused."""
    for racer in range(RACERS):
        Path(f"in{racer}").write_text(f"racer {racer}\n" * (racer + 1))
        run_as(racer, f"alone{racer}")
    wholes = [bytes_of(f"alone{racer}") for racer in range(RACERS)]
    context = multiprocessing.get_context("spawn" if IS_WINDOWS else "fork")
    shared = (
        context.Barrier(RACERS + 1, timeout=120),
        context.Queue(),
        context.RawArray("q", RACERS),
    )
    barrier, errors, refusals = shared
    racers = [context.Process(target=race, args=(n, *shared)) for n in range(RACERS)]
    for racer in racers:
        racer.start()
    try:
        for _ in range(ROUNDS):
            barrier.wait()
            barrier.wait()
            assert bytes_of("race/out") in wholes
            assert len(list(Path("race").iterdir())) == 3
            assert errors.empty(), errors.get()
    except BaseException:
        barrier.abort()
        raise
    finally:
        for racer in racers:
            racer.join()
    assert errors.empty(), errors.get()
    assert sum(refusals), "no two runs met"
    print(f"{ROUNDS:,} rounds, {sum(refusals):,} refusals")
