"""Eight threads on one tokenizer, each of which starts threads of its own."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

from effort import THOROUGH
from training import PROSE, file_of

from tokenmirror import fast, reference
from tokenmirror.corpus import sizes
from tokenmirror.fast.training import loops

from .subjects import saved_models, varied_text

THREADS = 8
COPIES = 70  # of a text in a batch, which is then worth a second thread


def share(arguments):
    slow, quick = reference.load(**arguments), fast.load(**arguments)
    texts = [varied_text(slow, 400, seed) for seed in range(2)]
    ids = list(map(slow.encode, texts))
    decoded = list(map(slow.decode, ids))
    together = Barrier(THREADS, timeout=60)

    def work(thread):
        together.wait()
        for turn in range(thread, thread + 4):
            assert quick.encode(texts[turn % 2]) == ids[turn % 2]
            assert quick.decode(ids[turn % 2]) == decoded[turn % 2]
        if thread < 2:
            batch = quick.encode_batch(texts * (COPIES // 2), threads=3)
            assert batch.tolist() == ids * (COPIES // 2)

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(work, range(THREADS)))


def share_training():
    """Small tasks, so that many threads count words, and then cut them, at once."""
    sizes.BLOCK, loops.WORDS_A_TASK = 200, 20
    options = {"vocab_size": 200, "algorithm": "unigram"}
    expected = file_of(reference.train(PROSE, **options))
    assert file_of(fast.train(PROSE, threads=THREADS, **options)) == expected


if __name__ == "__main__":
    models = list(saved_models(Path(sys.argv[1])).items())
    for name, arguments in models[:: 1 if THOROUGH else 3]:
        share(arguments)
        print(name)
    share_training()
