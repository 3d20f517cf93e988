"""Training WordPiece: merge as BPE does, and keep only the pieces.

A word starts as its characters, with `##` before each but the first. The most frequent pair of
neighbours then joins, again and again, as in train_bpe.py. The right piece loses its `##` there.

Encoding takes the longest piece that fits (wordpiece.py), and never replays the merges. So a piece
that was only a step on the way to longer ones is not needed. Training makes a few merges too many,
and keeps the pieces that are then used most.

>>> from .train_bpe import alphabet_of
>>> words = {"hug": 9, "hugs": 4, "bug": 3}
>>> alphabet = alphabet_of(words, PREFIX)
>>> alphabet
['##g', '##s', '##u', 'b', 'h']
>>> train_wordpiece(words, alphabet, size=8)[5:]
['hug', 'hugs', 'bug']

    9 × h ##u ##g    4 × h ##u ##g ##s    3 × b ##u ##g      the uses of the new pieces:
    9 × h ##ug       4 × h ##ug ##s       3 × b ##ug         ##ug 16
    9 × hug          4 × hug ##s          3 × b ##ug         ##ug 3, hug 13
    9 × hug          4 × hugs             3 × b ##ug         ##ug 3, hug 9, hugs 4
    9 × hug          4 × hugs             3 × bug            ##ug 0, hug 9, hugs 4, bug 3

There is room for three of the four, so `##ug` goes.

The first WordPiece, by Schuster and Nakajima, chose the merge that most raised the corpus's
likelihood. Hugging Face's `tokenizers` goes by frequency, as this does.
"""

from collections.abc import Container, Sequence

from .train_bpe import LearnMerges, Words, learn_merges
from .wordpiece import PREFIX

ONE_MORE_IN = 10
"""Many more merges would use up good pieces, to make rare ones that are then dropped."""


def train_wordpiece(
    words: Words,
    vocab: Sequence[str],
    size: int,
    *,
    forbidden: Container[str] = (),
    learn_merges: LearnMerges = learn_merges,
) -> list[str]:
    """Return `vocab` with new pieces after it: `size` in all, or as many as the words allow.

    No new piece is a `forbidden` one. `fast` gives its own `learn_merges`, which runs in C.
    """

    def join(left: str, right: str) -> str | None:
        piece = left + right.removeprefix(PREFIX)
        # The start of a word such as `##1` must not look like the rest of one.
        is_misleading = piece.startswith(PREFIX) and not left.startswith(PREFIX)
        return None if is_misleading or piece in forbidden else piece

    uses: dict[str, int] = {}  # how often each new piece stands in the corpus, as merged so far
    room = size - len(vocab)
    rounds = range(room + room // ONE_MORE_IN + 1)
    for _, merge in zip(rounds, learn_merges(words, vocab, join, PREFIX), strict=False):
        uses[merge.piece] = merge.times
        for part in merge.left, merge.right:
            if part in uses:
                uses[part] -= merge.times
    return [*vocab, *sorted(uses, key=uses.__getitem__, reverse=True)[:room]]
