"""The twins of the loops in reference/algorithms/train_*.py. Their `words` are `CWords`.

Each call into C is short, so Ctrl-C is seen between them.
"""

from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...corpus.in_order import Task, run_in_order, thread_pool
from ...reference.algorithms.byte_alphabet import BYTE_OF
from ...reference.algorithms.train_bpe import Join, Merge
from ...reference.algorithms.train_unigram import Scores
from ..core import Handle, c_tables, ffi, lib, new_object, uint32s, utf8_strings
from .words import check_status

NO_CHARACTER = 2**32 - 1
WORDS_A_TASK = 1 << 15


def learn_merges(words: Any, vocab: Sequence[str], join: Join, prefix: str) -> Iterator[Merge]:
    pieces, id_of = list(vocab), {piece: id_ for id_, piece in enumerate(vocab)}
    merger = _new_merger(words, vocab, prefix)
    pair, times = ffi.new("tm_pair *"), ffi.new("uint64_t *")
    while True:
        check_status(lib.tm_take_pair(merger, pair))
        if not pair.count:
            return
        left, right = pieces[pair.left], pieces[pair.right]
        if piece := join(left, right):
            if piece not in id_of:
                id_of[piece] = len(pieces)
                pieces.append(piece)
            check_status(lib.tm_join_pair(merger, id_of[piece], times))
            yield Merge(left, right, piece, times[0])


def _new_merger(words: Any, vocab: Sequence[str], prefix: str) -> Any:
    def code_in(piece: str, prefix: str) -> int:
        if len(piece) != len(prefix) + 1 or not piece.startswith(prefix):
            return NO_CHARACTER
        return BYTE_OF.get(piece, NO_CHARACTER) if words.as_bytes else ord(piece[-1])

    tables = {
        "piece_count": len(vocab),
        "opening": uint32s(code_in(piece, "") for piece in vocab),
        "continuing": uint32s(code_in(piece, prefix) for piece in vocab),
        "as_bytes": words.as_bytes,
    }
    borrowed: list[object] = []
    made = ffi.new("tm_merger **")
    check_status(lib.tm_merger_new(words.pointer, c_tables(tables, borrowed), made))
    return ffi.gc(made[0], lib.tm_merger_free)


def count_uses(words: Any, scores: Scores, threads: int) -> dict[str, int]:
    cutter = _new_cutter(scores)

    def count_from(first: int) -> NDArray[np.uint64]:
        uses = np.zeros(len(scores), np.uint64)
        end, out = first + WORDS_A_TASK, ffi.from_buffer("uint64_t[]", uses)
        check_status(lib.tm_count_uses(cutter.pointer, words.pointer, first, end, out))
        return uses

    total = np.zeros(len(scores), np.uint64)
    tasks = (Task(partial(count_from, first), 0) for first in range(0, len(words), WORDS_A_TASK))
    with thread_pool(threads) as pool:
        for uses in run_in_order(tasks, pool, threads):
            total += uses
    return dict(zip(scores, total.tolist(), strict=True))


def score_detours(scores: Scores) -> dict[str, int]:
    cutter, detours = _new_cutter(scores), ffi.new("int64_t[]", len(scores))
    check_status(lib.tm_score_detours(cutter.pointer, detours))
    return {piece: score for piece, score in zip(scores, detours, strict=True) if len(piece) > 1}


def _new_cutter(scores: Scores) -> Handle:
    tables = {"pieces": utf8_strings(scores), "scores": array("i", scores.values())}
    return new_object("tm_cutter", tables)
