"""The reference's trainer, with its loops in C and its words counted on threads.

Each task counts about a block of text in a small table of its own, and the calling thread adds
those up. So a word is kept once, however many threads there are.
"""

from collections.abc import Iterable, Iterator
from functools import partial

from ...corpus import sizes
from ...corpus.in_order import Task, run_in_order, thread_pool
from ...reference.algorithms.train_unigram import Scores
from ...reference.bulk import PackedTexts, Scanner
from ...reference.cpus import thread_count
from ...reference.fork_safety import lazy
from ...reference.pipeline.cutting import CutRule
from ...reference.training.trainer import Trainer, each_text
from .. import Tokenizer
from ..bulk import CScanner
from . import loops
from .words import CWords, WordCounter, alphabet_of, packed

TEXT_OVERHEAD = 16
"""What a text counts for beside its characters, so that even empty ones fill a task."""
PLACES_TRIED = 4096


class CTrainer(Trainer):
    _tokenizer_class = Tokenizer
    _alphabet_of = staticmethod(alphabet_of)
    _learn_merges = staticmethod(loops.learn_merges)
    _score_detours = staticmethod(loops.score_detours)

    def _count_uses(self, words: CWords, scores: Scores) -> dict[str, int]:
        return loops.count_uses(words, scores, self._thread_count)

    @property
    def _thread_count(self) -> int:
        return thread_count(self.threads)

    @lazy
    def _counter(self) -> WordCounter:
        return WordCounter(self.stages)

    def scanner(self) -> Scanner:
        return CScanner()

    def count(self, texts: Iterable[str] | PackedTexts, repeated_words: int = 0) -> CWords:
        texts = texts if isinstance(texts, PackedTexts) else packed(texts)
        return self._counter.count(texts, repeated_words)

    def count_all(self, texts: Iterable[str]) -> CWords:
        total = self.count([])
        with thread_pool(self._thread_count) as pool:
            for words in run_in_order(self._tasks(each_text(texts)), pool, self._thread_count):
                total.update(words)
        return total

    def _tasks(self, texts: Iterable[str]) -> Iterator[Task[CWords]]:
        held: list[str] = []
        size = 0
        for text in texts:
            if len(text) > 2 * sizes.BLOCK:
                yield from self._chunks(text)
                continue
            held.append(text)
            if (size := size + len(text) + TEXT_OVERHEAD) >= sizes.BLOCK:
                yield Task(partial(self.count, held), size)
                held, size = [], 0
        yield Task(partial(self.count, held), size)

    def _chunks(self, text: str) -> Iterator[Task[CWords]]:
        """Share a long text among the threads, as reference/pipeline/cutting.py describes."""
        start = repeated_words = 0
        for first in range(sizes.BLOCK, len(text) - sizes.BLOCK, sizes.BLOCK):
            places = range(first, first + min(PLACES_TRIED, sizes.BLOCK))
            if cut := next((at for at in places if self._may_cut(text[at - 1], text[at])), None):
                yield Task(partial(self.count, [text[start:cut]], repeated_words), cut - start)
                start, repeated_words = cut - 1, len(self.stages.words(text[cut - 1]))
        yield Task(partial(self.count, [text[start:]], repeated_words), len(text) - start)

    @lazy
    def _may_cut(self) -> CutRule:
        rule = self.stages.as_pipeline().cut_rule(parse_special=False)
        return lambda a, b: bool(rule and a.isprintable() and b.encode() and rule(a, b))
