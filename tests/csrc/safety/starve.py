"""Make each allocation of the core fail in turn, from loading a model to decoding with it."""

import gc
import json
import sys
from functools import partial
from itertools import count
from pathlib import Path

from effort import THOROUGH

from tokenmirror import fast, reference
from tokenmirror.fast.engine import CEngine
from tokenmirror.fast.stages.segmenter import CSegmenter
from tokenmirror.fast.training.trainer import CTrainer
from tokenmirror.reference.tokenizer import pipeline_of
from tokenmirror.reference.training.trainer import Trainer

from .counters import alive, until_failure
from .subjects import saved_models, varied_text


def starve(name, make, calls, expected, first=1, step=1):
    """`make` builds something new, and each call uses it."""
    make()  # which may fill caches that last as long as the process
    gc.collect()
    gc.freeze()
    before, refusals = alive.value, 0
    for turn in count(first, step):
        until_failure.value = turn
        refusals += refused(make, calls, expected)
        gc.collect()
        assert alive.value == before, f"{name} leaks when allocation {turn} fails"
        if until_failure.value > 0:
            break
    until_failure.value = 0
    # A few failures cost nothing, such as one to shrink an array.
    assert refusals > turn / step / 2, name
    print(f"{name}: {turn - 1} allocations, {refusals} MemoryErrors")


def refused(make, calls, expected):
    try:
        made = make()
    except MemoryError:
        return True
    for call, result in zip(calls, expected, strict=True):
        try:
            assert call(made) == result
        except MemoryError:
            assert call(made) == result, "a failure has done lasting harm"
            return True
    return False


def streamed(stream, ids):
    return [*map(stream.push, ids), stream.flush()]


def starve_engine(name, arguments, first, step):
    slow = reference.load(**arguments)
    text = varied_text(slow, 20)
    ids = slow.encode(text)

    def make():
        return CEngine(pipeline_of(slow))

    calls = [
        lambda engine: engine.encode(text),
        lambda engine: engine.encode_batch([text[:99], "", text[-99:]], 1).tolist(),
        lambda engine: engine.decode(ids),
        lambda engine: streamed(engine.stream_decoder(ids[:3]), ids[3:]),
        lambda engine: engine.encode(text[:20], True, True),
        lambda engine: engine.spans(text[:60], True, True),
    ]
    starve(name, make, calls, [call(slow._engine) for call in calls], first, step)


def starve_batch():
    """Enough new words for two threads, and for their caches to grow."""
    tokenizer = reference.load("demo-bpe")
    texts = [varied_text(tokenizer, 1500, seed) for seed in range(2)]
    expected = tokenizer.encode_batch(texts).tolist()
    calls = [lambda made: made.encode_batch(texts * 10, threads=2).tolist()]
    starve("two threads", lambda: fast.load("demo-bpe"), calls, [expected * 10])


def starve_bulk():
    slow = reference.load("demo-bpe")
    texts = [varied_text(slow, 20, seed) for seed in range(3)]
    block = "\n".join(["{", *(json.dumps({"t": text}) for text in texts)]).encode()

    def encode(bulk):
        packed = bulk.scan(block, b"\n", b"t").texts
        return bulk.encode(packed, "uint16", False, [], [])[0].tolist()

    expected = slow.encode_batch(texts).ids.tolist()
    starve("bulk", lambda: CEngine(pipeline_of(slow)).bulk(), [encode], [expected])


def starve_jieba():
    text = "研究生命" * 3000  # a block of several chunks
    dictionary = "研究 4\n生命 3\n".encode()
    calls, expected = [lambda made: made.cut(text)], [["研究", "生命"] * 3000]
    starve("jieba", lambda: CSegmenter(dictionary, deleted=["杭研"]), calls, expected)


def starve_training():
    texts = ["low lower ééé newest " * 2, "a " * 130]
    for algorithm, size in ("bpe", 262), ("unigram", 14):
        trainers = (each(size, algorithm, (), None, 1) for each in (Trainer, CTrainer))
        slow, quick = (partial(_trained, trainer, texts) for trainer in trainers)
        starve(f"training {algorithm}", quick, [lambda made: made], [slow()])


def _trained(trainer, texts):
    return trainer.learn_files(trainer.count_all(texts))


if __name__ == "__main__":
    # The models share most of their allocations, so in a short run they take turns at them.
    step = 1 if THOROUGH else 5
    for number, item in enumerate(saved_models(Path(sys.argv[1])).items()):
        starve_engine(*item, first=1 + number % step, step=step)
    starve_batch()
    starve_bulk()
    starve_jieba()
    starve_training()
