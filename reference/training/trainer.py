"""One run of training: check what is asked for, count the words, and learn from the counts."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import index
from os import PathLike
from typing import Any

from ..algorithms import train_bpe, train_unigram
from ..algorithms.byte_alphabet import ALPHABET
from ..algorithms.train_wordpiece import train_wordpiece
from ..algorithms.wordpiece import PREFIX
from ..columns import from_arrow
from ..cpus import check_threads
from ..engine import plain_text
from ..formats import model_file
from ..formats.model_file import ModelFile
from ..formats.tokenizer_json.writer import InexpressibleError
from ..formats.tokenizer_json.writer.pre_tokenizers import write_pre_tokenizer
from ..pipeline import Pipeline
from ..storage.finding import find_source
from ..storage.saving import as_tokenizer_json
from ..tokenizer import Tokenizer, pipeline_of
from .stages import USUAL, Stages, lent_by
from .vocabulary import Vocabulary

WordCounts = Any
"""A Counter here, and a table in C for `fast`. Each has `len`, and `update` to add another's."""


class Trainer:
    # `fast` has its own of these, and of the methods that count words.
    _tokenizer_class = Tokenizer
    _alphabet_of = staticmethod(train_bpe.alphabet_of)
    _learn_merges = staticmethod(train_bpe.learn_merges)
    _score_detours = staticmethod(train_unigram.score_detours)

    def _count_uses(self, words: WordCounts, scores: train_unigram.Scores) -> dict[str, int]:
        return train_unigram.count_uses(words, scores)

    def __init__(
        self,
        vocab_size: int,
        algorithm: str,
        special_tokens: Iterable[str],
        like: Tokenizer | model_file.PathLike | None,
        threads: int | None,
    ) -> None:
        """All that can be refused without the texts is refused here, before they are read."""
        if not hasattr(vocab_size, "__index__"):
            raise TypeError(f"vocab_size must be a whole number, not {vocab_size!r:.40}")
        if algorithm not in USUAL:
            raise ValueError(f"algorithm must be one of {', '.join(USUAL)}, not {algorithm!r:.40}")
        check_threads(threads)
        self._size, self._algorithm, self.threads = index(vocab_size), algorithm, threads
        stages = USUAL[algorithm] if like is None else self._lent_by(like)
        self._vocabulary = Vocabulary(stages, algorithm, special_tokens)
        self._check_room(ALPHABET if stages.on_bytes else ())
        self.stages = stages.split_at_spaces()
        """Those that give the words to count."""

    def _lent_by(self, like: Tokenizer | model_file.PathLike) -> Stages:
        if isinstance(like, str | PathLike):
            like = self._tokenizer_class(*find_source(like))
        if not isinstance(like, Tokenizer):
            raise TypeError(
                f"like must be a Tokenizer, or what `load` takes, not a {type(like).__name__}"
            )
        try:
            write_pre_tokenizer(pipeline_of(like).pre_tokenizers)  # before jieba is loaded in vain
            stages = lent_by(pipeline_of(like), self._algorithm)
            vocabulary = Vocabulary(stages, "bpe", ())
            as_tokenizer_json(vocabulary.bpe(vocabulary.starting_with(ALPHABET), []), {})
        except InexpressibleError as error:
            raise ValueError(f"cannot train like this model: {error}") from None
        return stages

    def _check_room(self, alphabet: Iterable[str]) -> None:
        needed = len(self._vocabulary.starting_with(alphabet))
        reserved = len(self._vocabulary.reserved)
        if self._size < needed:
            of_alphabet = f"{needed - reserved:,}" if needed > reserved else "more"
            raise ValueError(
                f"a vocab_size of {self._size:,} is too small: it needs {reserved:,} for reserved "
                f"tokens and {of_alphabet} for the alphabet, so at least {needed:,}"
            )

    # ---- Counting

    def count(self, texts: Any, repeated_words: int = 0) -> WordCounts:
        """Take texts, or what `scanner` has packed.

        A chunk of a long text starts with some words that the chunk before has counted.
        """
        words: Counter[str] = Counter()
        for text in texts:
            (text := plain_text(text)).encode()  # which refuses half a character
            words.update(self.stages.words(text)[repeated_words:])
        return words

    def count_all(self, texts: Iterable[str]) -> WordCounts:
        return self.count(each_text(texts))

    def scanner(self) -> Any:
        """Return the `bulk.Scanner` whose packed texts `count` takes, if there is one."""
        return None

    # ---- Learning

    def learn(self, words: WordCounts) -> Tokenizer:
        saved, _ = self.learn_files(words)
        files = {name: ModelFile(name, data) for name, data in saved.items()}
        return self._tokenizer_class("hf", files, corrected=False)

    def learn_files(self, words: WordCounts) -> tuple[dict[str, bytes], int]:
        """Return the files that the tokenizer would save, and its size."""
        if not len(words):
            raise ValueError("there is no text to train on")
        pipeline = self._trained(words)
        if pipeline.vocab_size < self._size:
            warnings.warn(
                f"the text is too little for {self._size:,} pieces, so the model has "
                f"{pipeline.vocab_size:,}",
                stacklevel=4,
            )
        return as_tokenizer_json(pipeline, self._vocabulary.roles()), pipeline.vocab_size

    def _trained(self, words: WordCounts) -> Pipeline:
        vocabulary, size, alphabet = self._vocabulary, self._size, self._alphabet(words)
        self._check_room(alphabet)
        first = vocabulary.starting_with(alphabet)
        # The merges of byte-level BPE are those of `tokenizers`, which forbids nothing.
        forbidden = () if self.stages.on_bytes else vocabulary.reserved
        options: dict[str, Any] = {"forbidden": forbidden, "learn_merges": self._learn_merges}
        if self._algorithm == "bpe":
            merges = train_bpe.train_bpe(words, first, size, **options)
            _warn_if_learned(vocabulary.special, map("".join, merges))
            return vocabulary.bpe(first, merges)
        if self._algorithm == "wordpiece":
            return vocabulary.wordpiece(train_wordpiece(words, first, size, **options))
        options |= {"count_uses": self._count_uses, "score_detours": self._score_detours}
        scored = size - len(first) + len(alphabet)
        return vocabulary.unigram(train_unigram.train_unigram(words, alphabet, scored, **options))

    def _alphabet(self, words: WordCounts) -> list[str]:
        if self.stages.on_bytes:
            return sorted(ALPHABET)
        # Any character may start a word, even if it never has. And a space must not be unknown.
        characters = sorted({*self._alphabet_of(words, ""), *self.stages.space})
        if self._algorithm != "wordpiece":
            return characters
        return list(dict.fromkeys([*characters, *self._alphabet_of(words, PREFIX)]))


def each_text(texts: Iterable[str]) -> Iterator[str]:
    """Refuse what can be iterated, but would not give the texts that its owner means."""
    if isinstance(texts, str | bytes | PathLike):
        raise TypeError(
            "train takes an iterable of texts; put one text in a list, or open a file first"
        )
    if isinstance(texts, Mapping) or hasattr(type(texts), "columns"):
        raise TypeError(
            f"train takes an iterable of texts, not a {type(texts).__name__}; give it one column"
        )
    return (text if type(text) is str else plain_text(from_arrow(text)) for text in texts)


def _warn_if_learned(special_tokens: Sequence[str], pieces: Iterable[str]) -> None:
    if learned := sorted(set(special_tokens).intersection(pieces)):
        warnings.warn(
            f"the text spells the special token {learned[0]!r} so often that a merge makes it, and "
            "ordinary text can now get its id; part the documents at it, or spell it otherwise",
            stacklevel=6,
        )
