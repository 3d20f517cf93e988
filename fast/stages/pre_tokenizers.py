"""Pre-tokenizers in C, and the word cache among them: csrc/pre_tokenizers/."""

from collections.abc import Sequence
from itertools import groupby

from ...reference.pipeline.models import UnigramModel, WordPieceModel
from ...reference.pipeline.normalizers import Prepend, Replace, bert
from ...reference.pipeline.pre_tokenizers import (
    BERT,
    ByteLevel,
    EachWord,
    FixedLength,
    Jieba,
    PreTokenizer,
    Split,
    Splitter,
    UnicodeScripts,
    pre_tokenize,
)
from ...reference.pipeline.pre_tokenizers.split import OLDER_BERT
from ...reference.pipeline.pre_tokenizers.unicode_scripts import script_numbers
from ..core import CStage, lib
from .fusing import Fused
from .in_python import NoTwinError, in_python
from .normalizers import twin_of
from .segmenter import CSegmenter, stock_segmenter
from .splits import compile_splits
from .splits.classes import bert_classes

UNJOINED = CStage("unjoined", {})


def compile_pre_tokenizers(fused: Fused, segmenter: CSegmenter | None) -> list[CStage]:
    """Return all that stands between a segment and the model."""
    stages = fused.pre_tokenizers
    end = max((at + 1 for at, s in enumerate(stages) if isinstance(s, Splitter)), default=0)
    splitting, after = stages[:end], stages[end:]
    if splitting in (BERT, OLDER_BERT):
        chain, finishing = _bert(fused, is_older=splitting == OLDER_BERT)
    else:
        chain, finishing = _twins(splitting, segmenter), []
    within_words = finishing + _twins(after, segmenter)

    if _has_own_cache(fused):
        return [*chain, *within_words, UNJOINED]
    if not splitting:
        return _with_cache([*within_words, UNJOINED])
    if all(_leaves_room(stage, fused) for stage in after):
        return [*_with_cache(chain), *within_words]
    return _with_cache([*chain, *within_words])


def compile_traced_pre_tokenizers(
    fused: Fused, segmenter: CSegmenter | None, placing: CStage
) -> list[CStage]:
    """The stage that places tokens must see the true words, so other cuts come after it."""
    stages = fused.pre_tokenizers
    if stages in (BERT, OLDER_BERT):
        classes = bert_classes(False, fused.splits_han, stages == OLDER_BERT)
        chain = [CStage("bert", {"classes": classes})]
    else:
        chain = _twins(stages, segmenter)
    if _has_own_cache(fused):
        return [*chain, placing, UNJOINED]
    has_words = any(isinstance(stage, Splitter) for stage in stages)
    return _with_cache([*chain, placing] if has_words else [*chain, placing, UNJOINED])


def _has_own_cache(fused: Fused) -> bool:
    """Whether the model is a unigram one whose sum runs on, and which caches parts of words."""
    model = fused.model
    return isinstance(model, UnigramModel) and (fused.restarts_at_spaces or not model.precise)


def _with_cache(chain: list[CStage]) -> list[CStage]:
    after_unjoined = any(stage.name in ("by_class", "unjoined") for stage in chain[-1:])
    return [*chain, CStage("cache", {"after_unjoined": after_unjoined})]


def _leaves_room(stage: PreTokenizer, fused: Fused) -> bool:
    """Whether a word still has at most one id for each of its bytes, as the cache needs."""
    match stage, fused.model:
        case EachWord(Replace(_, new), False), WordPieceModel():
            return len(new) <= 1
    return False


def _bert(fused: Fused, *, is_older: bool) -> tuple[list[CStage], list[CStage]]:
    """Return BERT's stages before the word cache, and those after it.

    Vector code first cuts the text roughly, into parts that hold whole words. Only a part that the
    cache does not know is then normalized and split exactly.
    """
    late = fused.late_normalizers
    classes = bert_classes(bert.DROP_CONTROLS in late, bert.SET_CHINESE_APART in late, is_older)
    done_by_classes = bert.PLAIN_SPACES, bert.SET_CHINESE_APART
    normalizers = [twin_of(stage) for stage in late if stage not in done_by_classes]
    roughly = CStage("by_class", {"classes": classes, "numbers": lib.TM_EACH_NUMBER_APART})
    return [roughly], [*normalizers, CStage("bert", {"classes": classes})]


def _twins(stages: Sequence[PreTokenizer], segmenter: CSegmenter | None) -> list[CStage]:
    twins = []
    for _, neighbours in groupby(stages, key=type):
        group = list(neighbours)
        try:
            if splits := [stage for stage in group if isinstance(stage, Split)]:
                twins += compile_splits(splits)
            else:
                twins += [_twin(stage, segmenter) for stage in group]
        except NoTwinError as error:
            twins.append(_in_python(group, error))
    return twins


def _twin(stage: PreTokenizer, segmenter: CSegmenter | None) -> CStage:
    match stage:
        case EachWord(normalizer, False):
            return twin_of(normalizer)
        case EachWord(Prepend() as prepend, True):
            return CStage("prepend", {**twin_of(prepend).tables, "only_first": True})
        case ByteLevel("utf-8"):
            return CStage("byte_level", {})
        case FixedLength(length):
            return CStage("fixed_length", {"length": min(length, 2**32 - 1)})
        case UnicodeScripts():
            return CStage("unicode_scripts", {"scripts": script_numbers()})
        case Jieba(follows_process) if segmenter or not follows_process:
            jieba = segmenter if segmenter and follows_process else stock_segmenter()
            return CStage("jieba", {}, jieba.handle)
    raise NoTwinError(stage)


def _in_python(stages: Sequence[PreTokenizer], cause: NoTwinError) -> CStage:
    return in_python(lambda segment, _: pre_tokenize([segment], stages), cause.args[0])
