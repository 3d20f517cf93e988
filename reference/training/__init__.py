"""`train`: from texts to a `Tokenizer`.

    texts → stages.py → word counts → algorithms/train_*.py → vocabulary.py → tokenizer.json
            normalize, split                                  ids and reserved pieces

trainer.py runs those steps, and `fast` replaces its loops.
"""

from collections.abc import Iterable

from ..fork_safety import NO_FORK
from ..formats.model_file import PathLike
from ..tokenizer import Tokenizer


def train(
    texts: Iterable[str],
    *,
    vocab_size: int,
    algorithm: str = "bpe",
    special_tokens: Iterable[str] = (),
    like: Tokenizer | PathLike | None = None,
    threads: int | None = None,
) -> Tokenizer:
    """Learn a vocabulary of `vocab_size` ids from the texts, which are read once, one by one.

    `algorithm` is "bpe", "wordpiece" or "unigram". The special tokens get the first ids. `like` is
    a tokenizer, or what `load` takes, and lends its normalizers and pre-tokenizers. `fast` uses up
    to `threads` threads, by default one for each CPU, and always gives the reference's model.

    >>> tok = train(["the cat, the hat"], vocab_size=261, special_tokens=["<eos>"])
    >>> tok.pieces("the bat<eos>", parse_special=True)
    ['the', 'Ġ', 'b', 'at', '<eos>']
    """
    with NO_FORK:
        from .trainer import Trainer

    trainer = Trainer(vocab_size, algorithm, special_tokens, like, threads)
    return trainer.learn(trainer.count_all(texts))
