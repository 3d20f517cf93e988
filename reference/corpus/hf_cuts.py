"""The rule of cuts.py for a tokenizer.json.

It follows `a` and `b` through the steps that rewrite text. At each, `a` must stay one visible
character whatever stands before it, and it must be known what `b` can become. Then the
pre-tokenizer must cut between them, or no merge may join them.
"""

import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import pairwise

import regex

from ..algorithms import delimit
from ..algorithms.delimit import Split
from ..algorithms.flagged_tokens import FlaggedTokens
from ..algorithms.precompiled import Precompiled
from ..algorithms.rewrite import (
    EachOf,
    Lowercase,
    MarkWhitespace,
    Prepend,
    Replace,
    ReplacePattern,
    Step,
    Strip,
    UnicodeForm,
    rewrite,
)
from ..engines.hf import HfModel
from ..engines.hf_words import Bpe

Rule = Callable[[str, str], bool]
Clear = Callable[[Collection[str], Rule | None], Rule | None]

# These see nothing but the classes of two neighbours.
BY_NEIGHBOURS = (*delimit.BERT, delimit.WORDS_AND_SYMBOLS, delimit.EACH_DIGIT, delimit.DIGIT_RUNS)
JOINS_NOTHING = regex.compile(
    r"(?!\p{M}|\p{Extended_Pictographic}|\p{InCB=Consonant})\p{Grapheme_Cluster_Break=Other}"
)
LETTERS_END = regex.compile(r"[\p{L}\p{N}][^\p{L}\p{N}\p{M}']")


def hf_rule(model: HfModel, clear_of: Clear) -> Rule | None:
    def clear_of_tokens(tokens: FlaggedTokens, rule: Rule | None) -> Rule | None:
        # The whitespace that a token swallows stops at `a`, and `single_word` sees `a` either way.
        return clear_of(tokens.by_text if tokens.may_match(model.parse_special) else (), rule)

    rule = _by_splits(model.splits) if model.splits else _by_merges(model)
    for step in reversed(model.later_markers):  # the first ones differ by a Prepend only
        rule = rule and _before(step, rule)
    rule = clear_of_tokens(model.normalized_tokens, rule)
    for step in reversed(model.normalizers):
        rule = rule and _before(step, rule)
    rule = clear_of_tokens(model.raw_tokens, rule)
    return rule and _visible(rule)


def _visible(rule: Rule) -> Rule:
    return lambda a, b: len(a) == len(b) == 1 and not a.isspace() and rule(a, b)


def _before(step: Step, later: Rule) -> Rule | None:
    """Return the rule for text that has yet to go through the step."""
    rule = _visible(later)

    def new(character: str) -> str:
        return rewrite(character, [step])

    match step:
        case Prepend() | Strip():  # if `b` is stripped, nothing follows `a` on either side
            return rule
        case Replace(old) if len(old) > 1:
            return lambda a, b: a not in old and b not in old and rule(a, b)
        case Replace() | Lowercase() | EachOf() | MarkWhitespace():
            return lambda a, b: rule(new(a), new(b)[:1])
        case ReplacePattern(pattern, content) if pattern.pattern == " {2,}":
            return lambda a, b: rule(a, b) and (b != " " or rule(a, content[:1]))
        case UnicodeForm():
            return lambda a, b: _is_inert(a) and new(a) == a and b in " \n" and rule(a, b)
        case Precompiled(rules) if not _has_rule_for_prefixes(step):
            # A cluster that starts with a space may be replaced whole, by a longer rule.
            ends = "\n" if rules.starts_longer_rule(b" ") else " \n"
            return lambda a, b: _is_inert(a) and new(a) == a and b in ends and rule(a, new(b)[:1])
    return None


def _is_inert(character: str) -> bool:
    """Whether it neither composes with the character before it, nor joins that one's cluster."""
    return bool(JOINS_NOTHING.match(character)) and unicodedata.category(character)[0] != "C"


def _has_rule_for_prefixes(step: Precompiled) -> bool:
    """A few signs take the next character into their cluster, where a rule could replace it."""
    signs = (sign.encode() for sign in _prefix_signs())
    return any(step.rules.shortest_rule(s) or step.rules.starts_longer_rule(s) for s in signs)


@cache
def _prefix_signs() -> list[str]:
    return regex.findall(r"\p{Grapheme_Cluster_Break=Prepend}", "".join(map(chr, range(0x20000))))


def _by_splits(splits: Iterable[Split]) -> Rule | None:
    # Later splits work within the words of earlier ones, so one cut is enough, as long as each
    # split before it treats the text on one side alike whatever is on the other.
    rules = []
    for split in splits:
        is_mark = (
            split.behavior == "MergedWithNext" and len(split.pattern) == 1 and not split.invert
        )
        if split in BY_NEIGHBOURS or (is_mark and split.pattern == regex.escape(split.pattern)):
            rules.append(_where_it_cuts(split))
            continue
        if split == delimit.GPT2:  # as cuts.py argues for byte-level BPE
            rules.append(lambda a, b: a != "'" and _where_it_cuts(delimit.GPT2)(a, b))
        elif split in delimit.COVERING:  # a space only ever starts a word or lies in whitespace
            rules.append(lambda a, b: b == " " or bool(LETTERS_END.match(a + b)))
        break
    return _visible(lambda a, b: any(rule(a, b) for rule in rules)) if rules else None


def _where_it_cuts(split: Split) -> Rule:
    return lambda a, b: split.bounds(a + b)[:1] == [(0, 1)]


def _by_merges(model: HfModel) -> Rule | None:
    # Both have pieces, so they start as neighbours, and a merge across them would spell `ab`.
    bpe = model.words
    if not isinstance(bpe, Bpe) or bpe.byte_level or bpe.ignore_merges:
        return None
    inside = {pair for piece in bpe.vocab for pair in pairwise(piece)}
    return lambda a, b: a in bpe.vocab and b in bpe.vocab and (a, b) not in inside
