"""Training BPE: join the most frequent pair of neighbours into a new piece, and repeat.

No piece reaches across the end of a word, so all that training needs of a corpus is how often each
word occurs. A pair then counts as often as its word does.

>>> words = {"low": 5, "lower": 2, "slow": 1, "new": 6}
>>> alphabet_of(words)
['e', 'l', 'n', 'o', 'r', 's', 'w']
>>> train_bpe(words, alphabet_of(words), size=11)
[('l', 'o'), ('lo', 'w'), ('e', 'w'), ('n', 'ew')]

    5 × l o w    2 × l o w e r    1 × s l o w    6 × n e w      `l o` and `o w` occur 8 times
    5 × lo w     2 × lo w e r     1 × s lo w     6 × n e w      `lo w`, 8 times
    5 × low      2 × low e r      1 × s low      6 × n e w      `e w` and `n e`, 6 times
    5 × low      2 × low e r      1 × s low      6 × n ew       `n ew`, 6 times

A tie goes to the pair whose left piece is earlier in the vocabulary, and then to the one whose
right piece is, as in Hugging Face's `tokenizers`. merge.py encodes with the result.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from .merge import Pair, join_everywhere

Words = Mapping[str, int]
"""How often each word occurs."""
Join = Callable[[str, str], str | None]
"""Spells the piece that a pair becomes. None passes the pair over."""


class Merge(NamedTuple):
    left: str
    right: str
    piece: str
    times: int
    """How often it is applied in the corpus."""


LearnMerges = Callable[[Words, Sequence[str], Join, str], Iterator[Merge]]


def characters_of(word: str, prefix: str = "") -> list[str]:
    """Return the pieces that a word starts as. All but the first have WordPiece's prefix."""
    return [prefix + character if at else character for at, character in enumerate(word)]


def alphabet_of(words: Words, prefix: str = "") -> list[str]:
    return sorted({piece for word in words for piece in characters_of(word, prefix)})


def learn_merges(words: Words, vocab: Sequence[str], join: Join, prefix: str) -> Iterator[Merge]:
    """Yield the merges in order, until no pair is left. `vocab` has the pieces to start from.

    To count all pairs anew for each merge would be right, but slow. So this recounts only the words
    that a merge changes, and keeps the pairs in a heap, with the best on top.
    """
    id_of = {piece: id_ for id_, piece in enumerate(vocab)}
    pieces_of = {word: characters_of(word, prefix) for word in words}
    counts: Counter[Pair] = Counter()
    words_with: defaultdict[Pair, set[str]] = defaultdict(set)
    heap: list[tuple[int, int, int, Pair]] = []

    def count(word: str, times: int) -> None:
        for pair in pairwise(pieces_of[word]):
            counts[pair] += times
            words_with[pair].add(word)

    def push(pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            if counts[pair]:
                heapq.heappush(heap, (-counts[pair], id_of[pair[0]], id_of[pair[1]], pair))

    for word in words:
        count(word, words[word])
    push(counts)
    while heap:
        negative_count, _, _, best = heapq.heappop(heap)
        if -negative_count > counts[best]:  # other merges have made it rarer since it was pushed
            push([best])
        elif piece := join(*best):
            id_of.setdefault(piece, len(id_of))
            times, new_pairs = 0, set()
            for word in list(words_with[best]):
                joined = join_everywhere(best, pieces_of[word], piece)
                times += words[word] * (len(pieces_of[word]) - len(joined))
                count(word, -words[word])
                pieces_of[word] = joined
                count(word, words[word])
                new_pairs |= {pair for pair in pairwise(joined) if piece in pair}
            push(new_pairs)
            yield Merge(*best, piece, times)


def train_bpe(
    words: Words,
    vocab: Sequence[str],
    size: int,
    *,
    forbidden: Container[str] = (),
    learn_merges: LearnMerges = learn_merges,
) -> list[Pair]:
    """Return the merges that grow `vocab` to `size` pieces, or all that the words allow.

    No merge makes a `forbidden` piece. `fast` gives its own `learn_merges`, which runs in C.
    """

    def join(left: str, right: str) -> str | None:
        return None if left + right in forbidden else left + right

    pieces, pairs = set(vocab), []
    merges = learn_merges(words, vocab, join, "")
    while len(pieces) < size and (merge := next(merges, None)):
        pieces.add(merge.piece)
        pairs.append((merge.left, merge.right))
    return pairs
