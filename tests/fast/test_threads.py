"""Python objects that threads share with the binding. Only free-threaded Python can fail these."""

import sys
import sysconfig
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tokenmirror import fast, reference

THREADS = 4


def on_threads(job):
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(job, range(THREADS)))


def test_the_core_does_not_bring_back_the_gil():
    has_gil = getattr(sys, "_is_gil_enabled", lambda: True)()
    assert has_gil != bool(sysconfig.get_config_var("Py_GIL_DISABLED"))


def test_a_shared_stream_gives_each_thread_the_text_of_its_own_ids():
    letters, pushes = "abcd", 100_000
    ids = [reference.load("demo-bpe").token_to_id(letter) for letter in letters]
    stream = fast.load("demo-bpe").stream_decoder()
    texts = on_threads(lambda n: Counter(stream.push(ids[n]) for _ in range(pushes)))
    assert texts == [{letter: pushes} for letter in letters]


def test_a_list_may_change_while_it_is_decoded():
    tokenizer, ids = fast.load("demo-bpe"), []
    filling = [reference.load("demo-bpe").token_to_id("a")] * 5000

    def job(number):
        for _ in range(2000):
            if number == 0:
                ids.clear()
                ids.extend(filling)
            else:
                assert tokenizer.decode(ids) in ("", "a" * len(filling))

    on_threads(job)


def test_the_threads_of_a_batch_take_each_text_once():
    texts = [f"téxt {number} " * 3 for number in range(30_000)]
    tokenizer = fast.load("demo-bpe")
    expected = list(map(tokenizer.encode, texts))
    for _ in range(10):
        assert tokenizer.encode_batch(texts, threads=THREADS).tolist() == expected
