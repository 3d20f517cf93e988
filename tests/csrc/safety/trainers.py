"""The fuzz target for csrc/training/: both halves must write the same files."""

import gc
import warnings
from functools import partial

from training import ALGORITHMS

from tokenmirror.fast.training.trainer import CTrainer
from tokenmirror.reference.training.trainer import Trainer

from .choices import FRAGMENTS
from .comparing import same

LONGEST_TEXT = 300  # the reference rewrites a whole word for each merge


def training(folder):
    from .counters import alive  # which only a test build has

    warnings.simplefilter("ignore")

    def run(choices):
        algorithm, alphabet = choices.pick(ALGORITHMS), choices.pick(["ab ", "a#é ", FRAGMENTS])
        size = choices.below(100) + (256 if algorithm == "bpe" else 10)
        special = choices.several(partial(choices.word, "ab#<"), 2)
        texts = [choices.text(alphabet)[:LONGEST_TEXT] for _ in range(2)]
        texts.append(choices.word(alphabet) * choices.below(3) + " ab" * choices.below(200))

        def trained(trainer_class):
            trainer = trainer_class(size, algorithm, special, None, 1)
            return trainer.learn_files(trainer.count_all(texts))

        before = alive.value
        same((Trainer, CTrainer), trained, (algorithm, size, special, texts))
        if alive.value > before:
            gc.collect()
        assert alive.value <= before, "the core has leaked"

    return run
