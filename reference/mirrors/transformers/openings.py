"""The one rule of `tokenizers` 0.23 that no stage of ours follows: which word opens a text.

Metaspace with the scheme "first" marks that word. For us it is the first one that is left. For 0.23
it is each that comes from the text's first character: none, if `Strip` has dropped that. The two
agree wherever no normalizer drops or multiplies that character, and the backend takes other texts.
"""

from ...pipeline import Pipeline
from ...pipeline.normalizers import Normalizer, Replace, ReplacePattern
from ...pipeline.pre_tokenizers import EachWord

HEAD = 12
"""So many characters of a text decide what becomes of its first."""
REACH = 4
ON_WHITESPACE = (" {2,}", " +", r"\s+", r"\s{2,}")


class OpensDifferentlyError(Exception):
    """A text is for the backend's own code."""


def may_open_differently(pipeline: Pipeline) -> bool:
    """Raise if it could take more than a text's head to tell."""
    if not any(isinstance(s, EachWord) and s.only_first for s in pipeline.pre_tokenizers):
        return False
    if not all(map(_sees_only_near, pipeline.normalizers)):
        raise ValueError('the backend has a long Replace before Metaspace with the scheme "first"')
    return bool(pipeline.normalizers)


def _sees_only_near(stage: Normalizer) -> bool:
    match stage:
        case Replace(old):
            return len(old) <= REACH
        case ReplacePattern(pattern):
            return pattern.source in ON_WHITESPACE
    return True


def opens_alike(pipeline: Pipeline, text: str) -> bool:
    """Whether each normalizer leaves the first character, or puts one other in its place."""
    head = text[:HEAD]
    for stage in pipeline.normalizers:
        first = next(iter(stage.edits(head)), None)
        if first and first.start == 0 and (first.end, len(first.new)) != (1, 1):
            return False
        head = stage.normalize(head)
        if len(head) < REACH and len(text) > HEAD:
            return False
    return True
