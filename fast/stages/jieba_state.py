"""Following jieba's process-wide state, which any part of a program may change at any time.

jieba tells nobody of a change, so each call looks for one. Every function of jieba's that edits the
dictionary leaves one of these signs:

    set_dictionary                    `initialized` is false, and then FREQ is another object
    a word gets a count above 0       `total` rises, even if the word had a count before
    a word gets the count 0           it joins the deleted words, which never lose a member
    ... and had been deleted before   it was revived in between, so those few counts are watched
"""

from typing import Any

from ...reference.algorithms.jieba_cut import BLOCK
from ...reference.pipeline.pre_tokenizers.jieba_process import (
    has_stock_patterns,
    imported_jieba,
    initialize,
)
from .segmenter import CSegmenter, stock_segmenter

# Copying the dictionary to C takes as long as jieba does for a few times this many characters. So a
# program that adds a word before each short text is left to jieba, and loses nothing.
WORTH_A_COPY = 10_000


class State:
    """jieba's dictionary, from one change to the next."""

    def __init__(self, jieba: Any) -> None:
        tokenizer = jieba.dt
        self._counts, self._total = tokenizer.FREQ, tokenizer.total
        self._entries = len(self._counts)
        self._deleted = frozenset(jieba.finalseg.Force_Split_Words)
        self._revived = [word for word in self._deleted if self._counts.get(word)]
        self._characters = 0
        self._segmenter: CSegmenter | None = None
        self._can_be_copied = True
        if tokenizer.dictionary is None and not self._deleted:
            stock = stock_segmenter()
            if (self._total, self._entries) == (stock.total, stock.entries):
                self._segmenter = stock

    def still_holds(self, jieba: Any) -> bool:
        counts = jieba.dt.FREQ
        return (
            counts is self._counts
            and jieba.dt.total == self._total
            and len(counts) == self._entries
            and jieba.finalseg.Force_Split_Words == self._deleted
            and all(map(counts.get, self._revived))
        )

    def segmenter(self, characters: int) -> CSegmenter | None:
        if self._segmenter is None and self._can_be_copied:
            self._characters += characters
            if self._characters >= WORTH_A_COPY:
                self._segmenter = self._copy()
                self._can_be_copied = self._segmenter is not None
        return self._segmenter

    def _copy(self) -> CSegmenter | None:
        """Return None for counts that are negative, fractional or huge."""
        counts = self._counts.copy()  # in one step, which no other thread can come between
        try:
            lines = [f"{word} {n}\n" for word, n in counts.items() if n and BLOCK.fullmatch(word)]
            dictionary = "".join(lines).encode()
            return CSegmenter(dictionary, self._total, self._deleted) if self._total else None
        except (ValueError, TypeError, OverflowError):
            return None


# No lock guards this, so that a fork cannot inherit a held one. At worst, two threads make a copy.
_latest: State | None = None


def current_segmenter(characters: int) -> CSegmenter | None:
    """Return what cuts that much text as `jieba.cut` now would, or None to leave it to jieba."""
    global _latest
    if (jieba := imported_jieba()) is None:
        return stock_segmenter()
    if not has_stock_patterns(jieba):  # which are the only ones that C knows
        return None
    tokenizer = jieba.dt
    if not tokenizer.initialized:
        if not (tokenizer.dictionary or tokenizer.cache_file or jieba.finalseg.Force_Split_Words):
            return stock_segmenter()
        initialize(jieba)
    state = _latest
    if state is None or not state.still_holds(jieba):
        state = _latest = State(jieba)
    return state.segmenter(characters)
