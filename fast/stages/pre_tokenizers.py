"""Pre-tokenizers in C, and the word cache among them: csrc/pre_tokenizers/."""

from collections.abc import Sequence

from ...reference.algorithms import split as word_patterns
from ...reference.pipeline.models import UnigramModel, WordPieceModel
from ...reference.pipeline.normalizers import Prepend, Replace, bert
from ...reference.pipeline.pre_tokenizers import (
    BERT,
    EachWord,
    Jieba,
    PreTokenizer,
    Split,
    Splitter,
    patterns,
    pre_tokenize,
)
from ...reference.pipeline.pre_tokenizers.split import DIGIT_RUNS, EACH_DIGIT
from ..core import CStage, lib
from . import unicode_tables
from .fusing import Fused
from .in_python import NoTwinError, in_python
from .normalizers import twin_of
from .segmenter import CSegmenter, stock_segmenter

CACHE, UNJOINED = CStage("cache", {}), CStage("unjoined", {})
GPT2 = Split(patterns.GPT2)
BY_CLASS: dict[tuple[PreTokenizer, ...], tuple[word_patterns.WordPattern, int]] = {
    (GPT2,): (word_patterns.GPT2, lib.TM_NUMBERS_AS_WORDS),
    (DIGIT_RUNS, GPT2): (word_patterns.GPT2, lib.TM_NUMBERS_APART),
    (EACH_DIGIT, GPT2): (word_patterns.GPT2, lib.TM_EACH_NUMBER_APART),
    (Split(patterns.SAPNOUS),): (word_patterns.SAPNOUS, lib.TM_NUMBERS_AS_WORDS),
}
LIKE_CL100K = {
    (Split(patterns.CL100K),): {"digits": 3},
    (Split(patterns.QWEN2),): {"digits": 1},
    (Split(patterns.O200K),): {"digits": 3, "by_case": True, "contractions": True},
    (Split(patterns.TEKKEN),): {"digits": 1, "by_case": True},
}


def compile_pre_tokenizers(fused: Fused, segmenter: CSegmenter | None) -> list[CStage]:
    """Return all that stands between a segment and the model."""
    stages = fused.pre_tokenizers
    splitting = [at for at, stage in enumerate(stages) if isinstance(stage, Splitter)]
    first, end = (splitting[0], splitting[-1] + 1) if splitting else (len(stages), len(stages))
    before, splitters, after = stages[:first], stages[first:end], stages[end:]

    chain = _twins_of_each_word(before)
    try:
        splitter, within_words = _splitter(splitters, fused, segmenter)
        within_words += map(_each_word, after)
    except NoTwinError:
        # All in one call, since C would otherwise call back for each word.
        splitter, within_words, after = _in_python(stages[first:]), [], ()

    if isinstance(fused.model, UnigramModel) and not fused.model.precise:
        return [*chain, *splitter, *within_words, UNJOINED]  # that model has a cache of its own
    if not (splitter or within_words):
        return [*chain, UNJOINED, CACHE]
    if all(_leaves_room(stage, fused) for stage in after):
        return [*chain, *splitter, CACHE, *within_words]
    return [*chain, *splitter, *within_words, CACHE]


def _leaves_room(stage: PreTokenizer, fused: Fused) -> bool:
    """Whether a word still has at most one id for each of its bytes, as the cache needs."""
    match stage, fused.model:
        case EachWord(Replace(_, new), False), WordPieceModel():
            return len(new) <= 1
    return False


def _splitter(
    stages: tuple[PreTokenizer, ...], fused: Fused, segmenter: CSegmenter | None
) -> tuple[list[CStage], list[CStage]]:
    """Return the twin of all the splitters, and any stages that finish its work in new words."""
    if stages == BERT:
        return _bert(fused)
    match stages:
        case ():
            return [], []
        case (Split(mark=str(mark)),):
            return [CStage("before_mark", {"mark": mark})], []
        case (Jieba(follows_process),) if segmenter or not follows_process:
            jieba = segmenter if segmenter and follows_process else stock_segmenter()
            return [CStage("jieba", {}, jieba.handle.pointer)], []
        case (Split(),) | (Split(), Split()) if stages in BY_CLASS:
            pattern, numbers = BY_CLASS[stages]
            tables = {"classes": unicode_tables.gpt2_classes(pattern), "numbers": numbers}
            return [CStage("by_class", tables | {"contractions": True})], []
        case (Split(),) if stages in LIKE_CL100K:
            classes = {"classes": unicode_tables.cl100k_classes()}
            return [CStage("cl100k", classes | LIKE_CL100K[stages])], []
    raise NoTwinError(stages[0])


def _bert(fused: Fused) -> tuple[list[CStage], list[CStage]]:
    """The vector code finds parts that no word reaches out of, and new ones are split exactly."""
    late = fused.late_normalizers
    classes = unicode_tables.bert_classes(
        bert.DROP_CONTROLS in late, bert.SET_CHINESE_APART in late
    )
    done_by_classes = bert.PLAIN_SPACES, bert.SET_CHINESE_APART
    normalizers = [twin_of(stage) for stage in late if stage not in done_by_classes]
    roughly = CStage("by_class", {"classes": classes, "numbers": lib.TM_EACH_NUMBER_APART})
    return [roughly], [*normalizers, CStage("bert", {"classes": classes})]


def _twins_of_each_word(stages: Sequence[PreTokenizer]) -> list[CStage]:
    try:
        return list(map(_each_word, stages))
    except NoTwinError:
        return _in_python(stages)


def _each_word(stage: PreTokenizer) -> CStage:
    match stage:
        case EachWord(normalizer, False):
            return twin_of(normalizer)
        case EachWord(Prepend() as prepend, True):
            return CStage("prepend", {**twin_of(prepend).tables, "only_first": True})
    raise NoTwinError(stage)


def _in_python(stages: Sequence[PreTokenizer]) -> list[CStage]:
    return [in_python(lambda segment, _: pre_tokenize([segment], stages))]
