"""Training a unigram model: start with too many pieces, and drop those that are missed least.

A piece's score is the logarithm of its probability, and a word is cut where the scores sum highest
(unigram.py). So the scores decide the cuts, and the cuts, by how often they use each piece, decide
the scores. Training goes round that circle, which is called expectation-maximization (EM):

1. Seed. Take the characters and the pieces that BPE would make, all with the same score.
2. Expect. Cut each word in its best way, and count how often each piece is used.
3. Maximize. A piece's probability becomes its share of all uses.
4. Prune. Without a piece, each of its uses takes a detour through shorter ones, which score less.
   Drop the pieces for which that loses least in all, and go back to step 2.

>>> words = {"low": 10, "lower": 4, "new": 12}
>>> scores = train_unigram(words, sorted("lowern"), size=8)
>>> {piece: round(score, 1) for piece, score in scores.items() if len(piece) > 1}
{'low': -1.0, 'new': -1.2}

    seeds     lo    low    ew    new    er    lower
    uses       0     10     0     12     0        4

Nothing is lost with the three that are never used. Of the others, `lower` is missed least, since it
is rare, and `low e r` is a short detour. The 34 uses are then 14 of `low`, 12 of `new` and 4 each
of `e` and `r`. Each of the 8 pieces gets one more, so that none is impossible: ln(15 / 42) is -1.0.

sentencepiece seeds with frequent substrings, and counts all cuts of a word, each by its
probability. Counting only the best is "hard" EM. It needs only whole numbers, whose sums are the
same in any order, and so on any machine and with any number of threads.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from decimal import Context
from functools import lru_cache

from .train_bpe import LearnMerges, Words, learn_merges
from .unigram import Unigram, best_path

SEEDS_A_PIECE = 1.5
"""With many more, whole words crowd out the parts that other text is made of."""
RARE = 3
"""A piece that occurs no more often says little of other text. It is taken only to fill a model."""
SHARE_KEPT = 0.8
"""In each round. Pieces stand in for each other, so dropping many at once would drop too much."""
LONGEST_PIECE = 16
UNIT = 1_000_000
"""While training, a score is a whole number of millionths."""

Scores = Mapping[str, int]


def count_uses(words: Words, scores: Scores) -> dict[str, int]:
    """Return how often each piece is in a word's best cut."""
    model, uses = Unigram(scores, unknown_score=0), dict.fromkeys(scores, 0)
    for word, times in words.items():
        for start, end, _ in best_path(model.lattice(word), precise=True):
            uses[word[start:end]] += times
    return uses


def score_detours(scores: Scores) -> dict[str, int]:
    """Return for each piece of several characters the score of its best cut into others."""
    model, detours = Unigram(scores, unknown_score=0), {}
    for piece in scores:
        if len(piece) > 1:
            lattice = list(model.lattice(piece))
            lattice[0] = [edge for edge in lattice[0] if edge.end < len(piece)]
            detours[piece] = sum(int(edge.score) for edge in best_path(lattice, precise=True))
    return detours


def train_unigram(
    words: Words,
    alphabet: Sequence[str],
    size: int,
    *,
    forbidden: Container[str] = (),
    learn_merges: LearnMerges = learn_merges,
    count_uses: Callable[[Words, Scores], dict[str, int]] = count_uses,
    score_detours: Callable[[Scores], dict[str, int]] = score_detours,
) -> dict[str, float]:
    """Return the scores of `size` pieces, or of as many as the words allow. The alphabet stays.

    No new piece is a `forbidden` one. `fast` gives its own three functions, which run in C.
    """

    def join(left: str, right: str) -> str | None:
        piece = left + right
        return None if len(piece) > LONGEST_PIECE or piece in forbidden else piece

    scores = dict.fromkeys(alphabet, -UNIT)
    for merge in learn_merges(words, alphabet, join, ""):
        if len(scores) >= (SEEDS_A_PIECE * size if merge.times > RARE else size):
            break
        scores[merge.piece] = -UNIT

    while True:
        uses = count_uses(words, scores)
        log_of_total = log(sum(uses.values()) + len(uses))
        scores = {piece: log(times + 1) - log_of_total for piece, times in uses.items()}
        if len(scores) <= size:
            return {piece: score / UNIT for piece, score in scores.items()}
        detours = score_detours(scores)
        loss = {piece: uses[piece] * (scores[piece] - detours[piece]) for piece in detours}
        excess = len(scores) - max(size, int(SHARE_KEPT * len(scores)))
        most_missed_first = sorted(loss, key=loss.__getitem__, reverse=True)
        for piece in most_missed_first[-excess:]:
            del scores[piece]


@lru_cache(maxsize=1 << 16)
def log(number: int) -> int:
    """In millionths. The last bit of `math.log` differs between systems, and `decimal`'s does not.

    >>> log(10)
    2302585
    """
    context = Context(prec=20, traps=[])
    return int(context.multiply(context.ln(number), UNIT))
