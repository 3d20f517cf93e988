"""Candidates of every form, and every way in which one can fail to answer."""

import gc
import json
import os
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest
from filelock import FileLock
from kit import byte_program, found, search, utf8, write_model
from systems import IS_WINDOWS, kill_this_process, windows_lacks

from tokenmirror import reference
from tokenmirror.conformance import assert_conforms
from tokenmirror.conformance.candidates import choose

pytestmark = pytest.mark.no_sanitizer


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "bytes")


@pytest.mark.parametrize("habit", ["behaves", "logs", "writes as Windows does"])
def test_a_right_program_conforms(model, habit):
    result = search(byte_program(habit), model)
    assert (result.conforms, result.decodes) == (True, True)
    assert result.compared.total() + result.skipped.total() == 400


def test_the_greeting_says_what_the_judge_is(model):
    result = search(byte_program("tells the greeting"), model, parse_special=True, only="a")
    greeting = json.loads(result.candidate_name)
    assert greeting.pop("files").keys() == {"merges.txt", "vocab.json"}
    assert len(greeting.pop("model_sha256")) == 64
    assert greeting == {
        "op": "start",
        "protocol": 1,
        "model": str(model),
        "kind": "byte-bpe",
        "corrected": False,
        "parse_special": True,
    }
    assert not result.decodes


@pytest.mark.parametrize(
    ("habit", "problem", "message"),
    [
        ("reports an error", "raises", "no digits, please"),
        ("exits", "dies", "exit status 1: Error: index out of range"),
        ("crashes", "dies", "exit status 15" if IS_WINDOWS else "signal 9"),
        ("hangs", "hangs", "no reply in"),
        ("prints", "garbles", "not a JSON object in UTF-8: 'debugging'"),
        ("sends strings", "garbles", '"ids" is not a list of integers'),
    ],
)
def test_a_failure_is_a_shrunk_finding_and_the_search_goes_on(model, habit, problem, message):
    result = search(byte_program(habit), model, timeout=1 if habit == "hangs" else 60)
    assert found(result) == [("encode", problem, "1.")]
    assert message in result.findings[0].mismatch.actual.message
    assert result.compared.total() > 350


def test_ids_that_the_vocabulary_lacks_are_a_finding(model):
    with pytest.raises(AssertionError, match=r"(?s)ids that the vocabulary lacks.*no such id"):
        assert_conforms(byte_program("makes up ids"), model, only="1.")


class Panic(BaseException):
    """As PyO3 raises it."""


def panic():
    raise Panic("called `unwrap` on a `None`")


@pytest.mark.parametrize(
    ("mishap", "problem"),
    [
        (lambda: 1 / 0, "raises"),
        (panic, "raises"),
        (sys.exit, "raises"),
        (lambda: os._exit(0), "dies"),
        (kill_this_process, "dies"),
    ],
    ids=["exception", "panic", "sys.exit", "exit", "signal"],
)
def test_a_fault_is_still_found_beside_a_python_mishap(model, mishap, problem):
    result = search(lambda text: mishap() if "1." in text else utf8(text.replace("\t", "")), model)
    assert sorted(found(result)) == [("encode", problem, "1."), ("normalize", "differs", "\t")]


def test_a_failing_decode_is_told_from_a_failing_encode(model):
    ascii_only = SimpleNamespace(encode=utf8, decode=lambda ids: bytes(ids).decode("ascii"))
    assert found(search(ascii_only, model, inputs=1200)) == [("decode", "raises", "é")]


def test_a_hang_that_outlasts_the_search_is_no_pass(model):
    def port(text):
        time.sleep(60 * (text == " "))  # among the first inputs, and after some that pass
        return utf8(text)

    with pytest.raises(ValueError, match="had been silent"):
        assert_conforms(port, model, seconds=4, timeout=60)


def test_a_hang_is_not_shrunk_to_a_text_that_is_only_slow(model):
    def port(text):
        time.sleep({"bb": 60, "b": 0.5}.get(text, 0))
        return utf8(text)

    assert found(search(port, model, only="bb", timeout=1.5)) == [("encode", "hangs", "bb")]


def test_a_hung_candidate_is_ended_with_what_it_started(model, tmp_path, monkeypatch):
    """The grandchild holds a lock for as long as it lives."""
    monkeypatch.setattr("tokenmirror.conformance.candidates.candidate.WARM_UP_PATIENCE", 60)
    lock = str(tmp_path / "lock")
    holder = (
        "import filelock, sys, time\n"
        "with filelock.FileLock(sys.argv[1]): print(flush=True); time.sleep(600)"
    )

    def hang(text):
        if text == "a":  # the warm-up, which may take its time
            command = [sys.executable, "-c", holder, lock]
            assert subprocess.Popen(command, stdout=subprocess.PIPE).stdout.readline()
            (tmp_path / "was held").touch()
        else:
            time.sleep(60)
        return utf8(text)

    assert found(search(hang, model, only="", timeout=0.3)) == [("encode", "hangs", "")]
    with FileLock(lock, timeout=30):
        assert (tmp_path / "was held").exists()


def test_a_candidate_that_cannot_be_pickled_needs_a_fork(model):
    lock = threading.Lock()

    def port(text):
        with lock:
            return utf8(text)

    if IS_WINDOWS:
        with pytest.raises(ValueError, match="name it as py:MODULE:NAME"):
            assert_conforms(port, model, only="a")
    else:
        assert search(port, model, only="a").conforms


@pytest.mark.parametrize(
    "shape",
    [
        tuple,
        iter,
        lambda ids: np.array(ids, np.uint32),
        lambda ids: np.array([ids], np.int64),
        lambda ids: SimpleNamespace(ids=ids),
        lambda ids: {"input_ids": ids},
    ],
    ids=["tuple", "iterator", "array", "row", "encoding", "mapping"],
)
def test_ids_may_come_in_any_usual_shape(model, shape):
    assert_conforms(lambda text: shape(utf8(text)), model, only="é b", timeout=60)
    with pytest.raises(AssertionError, match="does not conform"):
        assert_conforms(lambda text: shape(utf8(text)[1:]), model, only="é b", timeout=60)


@pytest.mark.parametrize("result", [None, "ab", ["a"], [97.0]])
def test_what_is_not_ids_is_a_finding(model, result):
    with pytest.raises(AssertionError, match="encode must return ids"):
        assert_conforms(lambda _: result, model, only="a", timeout=60)


def test_what_a_python_candidate_prints_does_not_reach_the_protocol(model, capfd):
    def talkative(text):
        print("encoding", flush=True)
        os.write(1, b"from C\n")
        return utf8(text)

    assert search(talkative, model).conforms
    assert capfd.readouterr() == ("", "")


@windows_lacks("fork")
def test_the_fork_leaves_the_callers_garbage_alone(model, tmp_path):
    class Litter:
        def __del__(self):
            (tmp_path / f"collected by {os.getpid()}").touch()

    def port(text):
        gc.collect()
        return utf8(text)

    gc.disable()
    try:
        litter = Litter()
        litter.cycle = litter
        del litter
        assert search(port, model, only="a").conforms
    finally:
        gc.enable()
    gc.collect()
    assert [path.name for path in tmp_path.glob("collected*")] == [f"collected by {os.getpid()}"]


def test_a_command_is_not_given_to_a_shell(model, tmp_path):
    assert search(f"{byte_program()} ; touch {tmp_path}/a > {tmp_path}/b", model, only="a").conforms
    assert list(tmp_path.iterdir()) == [model]


@pytest.mark.parametrize(
    ("against", "message"),
    [
        ("quick", "not a candidate; the choices are fast, tiktoken"),
        ("sentencepiece", "cannot read a byte-bpe model"),
        ("py:json", "must have the form py:MODULE:NAME"),
        ("py:port.py:encode", "a module's name, such as port, not a file"),
        ("py:no_such_module:encode", "No module named 'no_such_module'"),
        ("py:json:nothing", "has no attribute 'nothing'"),
        ("py:json:JSONEncoder", "is a class"),
        ("py:math:pi", "must be a function or have `encode`"),
        ("cmd:", "name a program"),
        ("cmd:node 'port", "No closing quotation"),
        ("cmd:./no-such-program", "cannot run './no-such-program'"),
        (byte_program("exits at once"), "did not start: exit status 1: no licence file"),
        (byte_program("prints a banner"), "did not start: .*'Welcome!'"),
        (byte_program("refuses the model"), "did not start: cannot read byte-bpe"),
        (byte_program("speaks version 2"), 'with "protocol": 1'),
    ],
    ids=lambda value: value[-24:],
)
def test_a_candidate_that_cannot_start_is_an_error_and_no_finding(model, against, message):
    with pytest.raises(ValueError, match=message):
        assert_conforms(against, model)


def test_a_program_that_never_flushes_is_told_so(model, monkeypatch):
    monkeypatch.setattr(choose, "PROGRAM_START_SECONDS", 0.3)
    with pytest.raises(ValueError, match="must flush after each line"):
        assert_conforms(byte_program("never flushes"), model, timeout=0.3)


@windows_lacks("fork, which carries the patch to the candidate")
def test_a_missing_peer_is_named(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "tiktoken", None)
    with pytest.raises(ValueError, match="tiktoken is not installed"):
        assert_conforms("tiktoken", model)


def test_surrogates_go_only_where_they_arrive_unchanged():
    lone, pair = "\ud83e", "\ud83e" + "\udd8a"
    tokenizer = reference.load("demo-cpm")  # which, unlike the others, takes surrogates
    assert search(tokenizer, "demo-cpm", only=lone).conforms
    assert search(tokenizer, "demo-cpm", only=pair).skipped == {"surrogates": 1}
    assert search(byte_program(), "demo-cpm", only=lone).skipped == {"surrogates": 1}
