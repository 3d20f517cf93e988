"""jieba's second step: guess the words that the dictionary lacks, with a hidden Markov model.

Each character has a hidden tag: it Begins a word, is in the Middle, Ends it, or is a Single. The
model gives log-probabilities for the first tag, for one tag after another, and for a character
under a tag. Viterbi's algorithm finds the likeliest tags. Going from left to right, it keeps only
the best way to reach each of the four, and at the end it follows those choices back.

>>> hmm = Hmm(
...     start={"B": -1, "M": UNSEEN, "E": UNSEEN, "S": -1},
...     transition={before: dict.fromkeys("BMES", -1) for before in "BMES"},
...     emission={"B": {"杭": -1, "研": -3}, "M": {}, "E": {"研": -2}, "S": {"杭": -4, "了": -1}},
... )
>>> best_tags("杭研了", hmm)
'BES'
>>> guess_words("杭研了", hmm)
['杭研', '了']

           杭       研              了
    B      -2       -9 after S
    E               -5 after B
    S      -5                       -7 after E

What the model has not seen scores -3.14e100. Beside that, every ordinary score is lost in rounding,
so after a rare character ties are common. The later letter wins them: S, then M, then E, then B.

>>> best_tags("鑫鑫鑫", hmm)
'SSS'
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

UNSEEN = -3.14e100
TAGS = "BMES"
MAY_FOLLOW = {"B": "ES", "M": "BM", "E": "BM", "S": "ES"}
ENDS_WORD = "ES"


@dataclass(frozen=True)
class Hmm:
    start: Mapping[str, float]
    transition: Mapping[str, Mapping[str, float]]
    """By the tag before, and then by the tag."""
    emission: Mapping[str, Mapping[str, float]]
    """By the tag, and then by the character."""


class Arrival(NamedTuple):
    """The best way to reach a tag. Arrivals compare by score, and then by letter."""

    score: float
    tag_before: str


def trellis(text: str, hmm: Hmm) -> list[dict[str, Arrival]]:
    """Return, for each character, the best way to reach each tag."""
    columns: list[dict[str, Arrival]] = []
    for character in text:
        column = {}
        for tag in TAGS:
            emission = hmm.emission[tag].get(character, UNSEEN)
            if not columns:
                column[tag] = Arrival(hmm.start[tag] + emission, "")
                continue
            # The emission is added before the comparison, since its rounding can make a tie.
            column[tag] = max(
                Arrival(columns[-1][before].score + hmm.transition[before][tag] + emission, before)
                for before in MAY_FOLLOW[tag]
            )
        columns.append(column)
    return columns


def best_tags(text: str, hmm: Hmm) -> str:
    """Return the tag of each character of a text that is not empty."""
    columns = trellis(text, hmm)
    _, tag = max((columns[-1][last].score, last) for last in ENDS_WORD)
    backwards = []
    for column in reversed(columns):
        backwards.append(tag)
        tag = column[tag].tag_before
    return "".join(reversed(backwards))


def guess_words(text: str, hmm: Hmm) -> list[str]:
    ends = [end for end, tag in enumerate(best_tags(text, hmm), start=1) if tag in ENDS_WORD]
    return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]
