"""Ctrl-C, fork and the limits on sizes. What needs a test build is in csrc/safety/."""

import gc
import multiprocessing
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from systems import windows_lacks

from tokenmirror import fast, reference
from tokenmirror.fast.core import CStage, _owning, ffi, new_engine, uint32s, utf8_strings

SENTENCE = "The quick brown fox, 12 times. 我们研究生命。"
BATCHES = {
    "many texts": lambda: [SENTENCE * 100] * 5000,
    "one text": lambda: [SENTENCE * 500_000],
    # The caller's thread takes the first, and is then left waiting for the other thread.
    "a text on another thread": lambda: [SENTENCE * 20_000, SENTENCE * 1_000_000],
}


@pytest.mark.parametrize("shape", BATCHES)
@windows_lacks("setitimer")
def test_ctrl_c_leaves_most_of_a_batch_undone(shape):
    tokenizer, texts = fast.load("demo-cpm", corrected=True), BATCHES[shape]()
    start = time.process_time()
    tokenizer.encode_batch(texts, threads=2)
    whole = time.process_time() - start

    # The processor's time, which a busy machine does not stretch.
    usual = signal.signal(signal.SIGPROF, signal.default_int_handler)
    start = time.process_time()
    try:
        signal.setitimer(signal.ITIMER_PROF, whole / 8)
        with pytest.raises(KeyboardInterrupt):
            tokenizer.encode_batch(texts, threads=2)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, usual)
    assert time.process_time() - start < whole * 0.7
    assert tokenizer.encode(SENTENCE) == reference.load("demo-cpm").encode(SENTENCE)


@pytest.mark.no_sanitizer  # whose own locks do not survive this
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("model", ["demo-bpe", "demo-cpm", "demo-spm"])
@windows_lacks("fork")
def test_fork_while_threads_are_encoding(model):
    tokenizer, texts, done = fast.load(model), [SENTENCE * 100] * 100, Event()
    expected = [reference.load(model).encode(texts[0])] * len(texts)

    def encode():
        assert tokenizer.encode_batch(texts, threads=2).tolist() == expected

    def keep_encoding():
        while not done.is_set():
            tokenizer.encode_batch(texts * 10, threads=2)

    encode()
    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(keep_encoding)
        try:
            for _ in range(4):
                child = multiprocessing.get_context("fork").Process(target=encode, daemon=True)
                child.start()
                child.join(60)
                assert child.exitcode == 0
        finally:
            done.set()
        busy.result()


@pytest.mark.no_sanitizer  # which would touch memory for all of it
def test_a_text_of_4_gib_is_refused():
    with pytest.raises(ValueError, match="must be under 4 GiB"):
        fast.load("demo-spm")._engine.encode_bytes(bytes(2**32))  # zeros, which take no memory


def test_a_model_of_16_million_pieces_is_refused():
    def build(count):
        tables = dict.fromkeys(["unknown", "fallback_bytes", "word_pieces"], uint32s([]))
        return new_engine([CStage("word_level", tables | {"words": utf8_strings([])})], count)

    build(256)
    with pytest.raises(ValueError, match="16 million pieces"):
        build(2**24)


def everything_of(tokenizer):
    ids = tokenizer.encode(SENTENCE)
    batch = tokenizer.encode_batch([SENTENCE]).tolist()
    return ids, batch, tokenizer.spans(SENTENCE), tokenizer.decode(ids)


@pytest.mark.parametrize("model", ["demo-bpe", "demo-cpm", "demo-spm"])
def test_a_finalizer_can_use_a_tokenizer_that_is_collected_with_it(model):
    results = []

    class Writer:
        def __init__(self, tokenizer):
            self.tokenizer, self.cycle = tokenizer, self

        def __del__(self):
            results.append(everything_of(self.tokenizer))

    tokenizer = fast.load(model)
    everything_of(tokenizer)  # C's objects are then older than the writer, and are finalized first
    Writer(tokenizer)
    del tokenizer
    gc.collect()
    assert results == [everything_of(reference.load(model))]


def test_a_handle_frees_its_memory_after_the_last_finalizer():
    events = []

    class User:
        def __del__(self):
            events.append("finalized")

    handle, user = _owning(ffi.NULL, lambda _: events.append("freed"), borrowed := []), User()
    borrowed += handle, user
    del handle, user, borrowed
    gc.collect()
    assert events == ["finalized", "freed"]


def test_a_garbage_collection_inside_a_batch_changes_no_id():
    """A finalizer that lets go of the GIL lets another thread take texts in the meantime."""
    tokenizer = fast.load("demo-bpe")
    texts = [f"text number {number} " * 200 for number in range(400)]
    expected = tokenizer.encode_batch(texts, threads=1).tolist()
    kept, thresholds = [], gc.get_threshold()

    def pause(phase, _):
        if phase == "stop" and len(kept) < 500:
            time.sleep(1e-4)
            kept.append([set(), set()])  # so that the next new object starts another collection

    gc.callbacks.append(pause)
    gc.set_threshold(1)
    try:
        batch = tokenizer.encode_batch(texts, threads=4)
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(pause)
    assert [batch[row].tolist() == ids for row, ids in enumerate(expected)] == [True] * len(texts)
