"""Three patterns that `tokenizers` 1.0.1 does not run as they are written.

It recognizes some well-known patterns, and splits by code of its own for them. It takes two
variants of cl100k's pattern for cl100k's itself, and errs on three code points under DeepSeek's.
"""

import warnings

from ...patterns import Pattern
from ...pipeline.pre_tokenizers import PreTokenizer, Split, patterns

TAKEN_FOR_CL100K = {patterns.by_letters(digits).source for digits in ("+", "{1,2}")}


def as_the_oracle_runs(stages: tuple[PreTokenizer, ...], file: str) -> tuple[PreTokenizer, ...]:
    if tuple(map(_isolated_source, stages[:3])) == patterns.DEEPSEEK:
        stages = *stages[:2], Split(Pattern(patterns.DEEPSEEK_AS_RUN[2])), *stages[3:]
    if not any(map(_is_taken_for_cl100k, stages)):
        return stages
    warnings.warn(
        f"{file} has a pattern whose count of digits tokenizers 1.0 ignores: it takes them in "
        "threes, and so do we; corrected=True follows the pattern, as tokenizers 0.23 does",
        stacklevel=2,
    )
    return tuple(Split(patterns.CL100K) if _is_taken_for_cl100k(s) else s for s in stages)


def _isolated_source(stage: PreTokenizer) -> str | None:
    match stage:
        case Split(pattern, "Isolated", False):
            return pattern.source
    return None


def _is_taken_for_cl100k(stage: PreTokenizer) -> bool:
    match stage:
        case Split(pattern, "Isolated", False) | Split(pattern, "Removed", True):
            return pattern.source in TAKEN_FOR_CL100K
    return False
