"""The twin of `reference.training`, on csrc/training/."""

from collections.abc import Iterable

from ... import reference
from ...reference.fork_safety import NO_FORK
from ...reference.formats.model_file import PathLike


def train(
    texts: Iterable[str],
    *,
    vocab_size: int,
    algorithm: str = "bpe",
    special_tokens: Iterable[str] = (),
    like: reference.Tokenizer | PathLike | None = None,
    threads: int | None = None,
) -> reference.Tokenizer:
    with NO_FORK:
        from .trainer import CTrainer

    trainer = CTrainer(vocab_size, algorithm, special_tokens, like, threads)
    return trainer.learn(trainer.count_all(texts))


train.__doc__ = reference.train.__doc__
