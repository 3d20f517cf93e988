"""tokenmirror among the rest of a program: its forks, its exit, and its other libraries."""

import ast
import subprocess
import sys

import pytest
import sentencepiece
from scenarios import DEMOS, ROOT

from tokenmirror.fast.core import lib, native

# A thread stops inside each function in turn that the first call runs, while the main thread forks.
FORK_AT_EVERY_STEP = """
import os, signal, sys, threading
from tokenmirror import {half} as half

def job():
    return tok.decode(tok.encode("the end")), tok.encode_batch(["a"]).tolist(), tok.spans("a")

def pause(frame, event, _):
    if event == "call" and "tokenmirror" in frame.f_code.co_filename and frame.f_code not in seen:
        seen.add(frame.f_code)
        with child_at_work:  # so that a slow child makes us skip no step
            paused.release()
        forked.acquire(timeout=0.05)  # a fork may also wait for this thread

def first_call():
    sys.setprofile(pause)
    job()

tok = half.load("{model}")
seen, paused, forked = set(), threading.Semaphore(0), threading.Semaphore(0)
child_at_work = threading.Lock()
thread = threading.Thread(target=first_call)
thread.start()
forks = 0
while thread.is_alive():
    if paused.acquire(timeout=0.05):
        if not (child := os.fork()):
            signal.alarm(60)
            os._exit(job()[0] != "the end")
        with child_at_work:
            assert os.waitpid(child, 0)[1] == 0, "the child hung, or gave another text"
        forks += 1
        forked.release()
assert forks > 10
"""


def run(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)


@pytest.mark.no_sanitizer
def test_a_child_works_wherever_another_threads_first_call_was():
    done = run("-W", "ignore", "-c", FORK_AT_EVERY_STEP.format(half="fast", model="demo-spm"))
    assert (done.returncode, done.stderr) == (0, "")


def test_no_code_makes_a_lock_that_a_fork_could_inherit():
    with_locks = {"cached_property", "Lock", "RLock"}
    files = [file for half in ("reference", "fast") for file in (ROOT / half).rglob("*.py")]
    users = {
        file.name
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if with_locks & {getattr(node, field, None) for field in ("id", "attr", "name")}
    }
    assert users == {"fork_safety.py"}  # whose one lock a fork waits for


@pytest.mark.parametrize("model", ["demo-bpe", "demo-cpm", "demo-spm"])
def test_a_tokenizer_that_outlives_its_module_exits_in_silence(model):
    keep = f"tok = fast.load({model!r}); tok.decode([5]); os.keep = tok, fast.core"
    done = run("-c", f"import os; from tokenmirror import fast; {keep}")
    assert (done.returncode, done.stderr) == (0, "")


def test_sentencepiece_models_load_beside_the_installed_protobuf():
    library = sentencepiece.SentencePieceProcessor(str(DEMOS / "demo-spm" / "tokenizer.model"))
    done = run("-m", "tokenmirror.cli", "encode", "Hi", "-m", "demo-spm")
    assert (list(map(int, done.stdout.split())), done.stderr) == (library.encode("Hi"), "")


def test_only_a_lack_of_memory_is_a_memory_error():
    with pytest.raises(MemoryError):
        native.check_status(lib.TM_NO_MEMORY)
    for status in lib.TM_STOPPED, 99, -1:
        with pytest.raises(SystemError, match=f"unexpected status {status}"):
            native.check_status(status)
