"""Where a long text may be cut, so that its chunks can be encoded apart.

A cut rule judges two neighbouring characters, `a` and `b`. It may allow the cut between them only
if, for every text `x` before and `y` after,

    encode(x + a + b + y) == encode(x + a) + rest(a, b + y)

where `rest` does not depend on `x`. An empty `x` shows how to get `rest`: encode `a + b + y`, and
drop the ids of `a` alone. So each chunk repeats the last character of the chunk before, and what a
stage puts in front of a text, such as a prefix space, is dropped with that character.

A pipeline's rule is built from the back. Each stage takes the rule of the stages after it, and
gives the rule for the text that reaches it. None means that no cut is known to be safe, and that
is what a stage gives unless it has a rule of its own.

>>> from .. import load
>>> from ..tokenizer import pipeline_of
>>> may_cut = pipeline_of(load("demo-bpe")).cut_rule(parse_special=False)
>>> may_cut("o", " "), may_cut("o", ","), may_cut("o", "n"), may_cut(" ", "n"), may_cut("'", "s")
(True, True, False, False, False)
"""

from collections.abc import Callable, Iterable
from itertools import pairwise

CutRule = Callable[[str, str], bool]


def after_visible(rule: CutRule) -> CutRule:
    """Allow no cut after whitespace, which many stages join to what follows, or drop at an end."""
    return lambda a, b: not a.isspace() and rule(a, b)


def pairs_in(texts: Iterable[str]) -> set[tuple[str, str]]:
    """Return each two characters that stand side by side in one of the texts."""
    return {pair for text in texts for pair in pairwise(text)}
