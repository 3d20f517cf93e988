"""The threads that C starts for a batch, at a fork and at Python's exit.

Each test is a whole program. Hooks run in the reverse of the order in which they were registered,
so one that a program registers before it imports tokenmirror runs after tokenmirror's own.
"""

import subprocess
import sys

import pytest
from systems import windows_lacks

pytestmark = pytest.mark.no_sanitizer

LOAD = """
from tokenmirror import fast, reference

tok, texts = fast.load("demo-bpe"), ["the end " * 1000] * 100
expected = [reference.load("demo-bpe").encode(texts[0])] * len(texts)

def batch_is_right():
    return tok.encode_batch(texts, threads=4).tolist() == expected

assert batch_is_right()
"""

# Python numbers its thread states in turn. So the gap between the numbers of two new threads shows
# how many helpers made a state in between.
BATCH_DURING_A_FORK = f"""
import ctypes, os, threading

api, counts = ctypes.pythonapi, []
api.PyThreadState_Get.restype = ctypes.c_void_p

def number_a_new_thread(numbers):
    def record():
        numbers.append(api.PyThreadState_GetID(ctypes.c_void_p(api.PyThreadState_Get())))
    thread = threading.Thread(target=record)
    thread.start()
    thread.join()

def count_helpers():
    number_a_new_thread(numbers := [])
    assert batch_is_right()
    number_a_new_thread(numbers)
    counts.append(numbers[1] - numbers[0] - 1)

os.register_at_fork(before=count_helpers)
{LOAD}
count_helpers()
if child := os.fork():
    os.waitpid(child, 0)
count_helpers()
print(*counts)
"""

# With no automatic collection, only Python's exit finds the cycle.
BATCH_IN_A_LAST_FINALIZER = f"""
import gc
{LOAD}
class Buffer:
    def __del__(self):
        print(batch_is_right())

gc.set_threshold(0)
buffer = Buffer()
buffer.cycle = buffer
del buffer
"""

DAEMON_IN_A_BATCH = f"""
import atexit, os, sys, threading, time

def helpers_are_running():
    known = {{thread.ident for thread in threading.enumerate()}}
    return bool(sys._current_exceptions().keys() - known)  # which has a key for each thread state

def keep_encoding():
    while True:
        tok.encode_batch(texts * 50, threads=4)

atexit.register(lambda: print(helpers_are_running()))
{LOAD}
threading.Thread(target=keep_encoding, daemon=True).start()
while not helpers_are_running():
    time.sleep(0.001)
"""


def printed_by(program):
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", program]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


@windows_lacks("fork")
def test_no_helper_enters_python_during_a_fork():
    # Four threads are the caller's and three helpers. The child and then the parent each print how
    # many helpers a batch had before, during and after the fork.
    assert printed_by(BATCH_DURING_A_FORK) == ["3 0 3"] * 2


def test_a_batch_finishes_while_python_exits():
    assert printed_by(BATCH_IN_A_LAST_FINALIZER) == ["True"]


def test_a_batch_finishes_if_an_exit_hook_was_the_first_to_import_us():
    late = f"import atexit; atexit.register(exec, {BATCH_IN_A_LAST_FINALIZER!r}, globals())"
    assert printed_by(late) == ["True"]


def test_the_exit_leaves_no_helper_running():
    assert printed_by(DAEMON_IN_A_BATCH) == ["False"]


@windows_lacks("fork")
def test_a_childs_exit_does_not_wait_for_its_parents_batch():
    fork = "if child := os.fork(): assert os.waitpid(child, 0)[1] == 0"
    assert printed_by(DAEMON_IN_A_BATCH + fork) == ["False"] * 2
