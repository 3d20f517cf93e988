"""`tokenizers` 1.0.1 has code of its own for some patterns, which does not quite follow three."""

import warnings

from ...patterns import Pattern
from ...pipeline.pre_tokenizers import PreTokenizer, Split, patterns

TAKEN_FOR_CL100K = {patterns.by_letters(digits).source for digits in ("+", "{1,2}")}
DEEPSEEK = (
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+",
    r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+|"""
    "[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+| ?[\\p{P}\\p{S}]+[\r\n]*|"
    "\\s*[\r\n]+|\\s+(?!\\S)|\\s+",
)
UNASSIGNED_KANA = "\u3040\u3097\u3098"
"""In DeepSeek's splits these count as symbols. No real text has them, so there is no warning."""


def as_the_oracle_runs(stages: tuple[PreTokenizer, ...], file: str) -> tuple[PreTokenizer, ...]:
    if tuple(map(_isolated_source, stages[:3])) == DEEPSEEK:
        source = DEEPSEEK[2].replace(r"\p{S}", r"\p{S}" + UNASSIGNED_KANA)
        stages = *stages[:2], Split(Pattern(source)), *stages[3:]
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
