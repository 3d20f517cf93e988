"""Shortcuts that span several stages. Each holds only for some pipelines, which is checked here."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

from ...reference.algorithms.byte_alphabet import unspell
from ...reference.algorithms.normalize import SPACE_MARK
from ...reference.patterns import Pattern
from ...reference.pipeline import Pipeline
from ...reference.pipeline.models import (
    BpeModel,
    Model,
    RankedBpeModel,
    ScoredBpeModel,
    UnigramModel,
    WordPieceModel,
)
from ...reference.pipeline.normalizers import (
    Normalizer,
    Replace,
    SentencePieceNormalizer,
    bert_normalizers,
)
from ...reference.pipeline.normalizers.bert import SET_CHINESE_APART
from ...reference.pipeline.post_processors import FuseUnknown, PostProcessor
from ...reference.pipeline.pre_tokenizers import BERT, ByteLevel, PreTokenizer, Split, patterns
from ...reference.pipeline.pre_tokenizers.split import OLDER_BERT
from .short_marks import MARK, UNMARK, takes_short_marks, with_short_marks
from .spelling import Spelling

BERT_NORMALIZERS = [
    tuple(bert_normalizers(*on, older=older)) for *on, older in product((False, True), repeat=5)
]


class Fused(NamedTuple):
    """The stages that C is left to run."""

    normalizers: tuple[Normalizer, ...]
    pre_tokenizers: tuple[PreTokenizer, ...]
    model: Model
    spelling: Spelling = Spelling.PLAIN
    late_normalizers: tuple[Normalizer, ...] = ()
    """Those that wait until the cache does not know a word."""
    post_processors: tuple[PostProcessor, ...] = ()
    """Those that take over a part of the model's work, before the pipeline's own."""
    restarts_at_spaces: bool = False
    """Whether a unigram model does the last split's work: see csrc/models/running_unigram.c."""
    splits_han: bool = False
    """Whether BERT's split sets Chinese characters apart, so that few need spaces for that."""


def fuse(pipeline: Pipeline, *, traced: bool = False) -> Fused:
    """If `traced`, leave out the shortcuts that hide the words, or where text came from."""
    plain = Fused(pipeline.normalizers, _without_idle_split(pipeline), pipeline.model)
    sees_normalized_text = bool(pipeline.normalized_tokens.by_text)
    match plain.normalizers, plain.pre_tokenizers, plain.model:
        case _, (*before, ByteLevel(encoding)), BpeModel() as model if _takes_bytes(
            model, encoding
        ):
            spelling = Spelling.BYTES if encoding == "utf-8" else Spelling.LATIN1
            model = _with_possible_whole_words(model, before, encoding)
            return Fused(plain.normalizers, tuple(before), model, spelling)
        case _, (*before, ByteLevel("utf-8")), RankedBpeModel() as model:
            return Fused(plain.normalizers, tuple(before), model, Spelling.BYTES)
        case normalizers, splits, WordPieceModel() if (
            normalizers in BERT_NORMALIZERS
            and splits in (BERT, OLDER_BERT)
            and not sees_normalized_text
        ):
            if traced:
                return plain._replace(splits_han=SET_CHINESE_APART in normalizers)
            # The cache then takes words as they are written, and few need to be normalized.
            return plain._replace(normalizers=(), late_normalizers=normalizers)
        case (SentencePieceNormalizer(settings),), (), ScoredBpeModel() | UnigramModel() as model:
            # See short_marks.py. If `▁` were no piece it would fall back on three ids, and the
            # cache has room for only one for each byte.
            if settings.mark_spaces and SPACE_MARK in model.vocab and not sees_normalized_text:
                return plain if traced else plain._replace(spelling=Spelling.SHORT_MARKS)
        case (*earlier, last), (), model if last == MARK and not sees_normalized_text:
            if takes_short_marks(pipeline):
                return Fused((*earlier, UNMARK), (), model, Spelling.SHORT_MARKS)
        case normalizers, stages, model if short := with_short_marks(stages):
            if takes_short_marks(pipeline):
                fused = Fused(normalizers, short, model, Spelling.SHORT_MARKS)
                running = _with_running_sum(fused)
                if traced:  # which keeps the last split, to number the words
                    return fused._replace(restarts_at_spaces=running.restarts_at_spaces)
                return running
    return plain


def _with_running_sum(fused: Fused) -> Fused:
    """Have a unigram model cache the parts of words, which recur far more often than whole ones.

    It then needs no split at spaces, and leaves the fusing of unknown pieces to a post-processor.
    """
    *before, last = fused.pre_tokenizers
    model, unknown = fused.model, fused.model.fallback.unknown
    if not (isinstance(model, UnigramModel) and model.precise and last == Split.before(" ")):
        return fused
    if unknown is None or unknown.id is None or model.fallback.byte_entries:
        return fused
    # A run of unknown text is then never a piece, so fusing can wait until the ids are there.
    is_usual = -1000 < model.unknown_score < min(model.scores) <= max(model.scores) <= 0
    if not is_usual or "".join(model.vocab).count(unknown.piece) > (unknown.piece in model.vocab):
        return fused
    return fused._replace(
        pre_tokenizers=tuple(before),
        model=replace(model, fuse_unknown=False),
        post_processors=(FuseUnknown(unknown.id),) if model.fuse_unknown else (),
        restarts_at_spaces=True,
    )


def _without_idle_split(pipeline: Pipeline) -> tuple[PreTokenizer, ...]:
    """Gemma splits on spaces when none is left. With no split, C finds cuts for the word cache."""
    match pipeline.normalizers, pipeline.pre_tokenizers:
        case (*_, Replace(old, new)), (Split(pattern, behavior, invert), *others):
            is_gone = len(old) == 1 and old not in new and pattern == Pattern.literal(old)
            if is_gone and (behavior, invert) != ("Removed", True):
                return tuple(others)
    return pipeline.pre_tokenizers


def _takes_bytes(model: BpeModel, encoding: str) -> bool:
    """Whether C may skip `ByteLevel`, and run the model on the text's own bytes.

    Not with byte fallback, which must give the bytes of a spelling such as `Ġ`. And under Latin-1
    only if merging starts from every character, whether or not it is a piece.
    """
    return not model.fallback.byte_entries and (encoding == "utf-8" or model.looks_up_last)


def _with_possible_whole_words(
    model: BpeModel, before: list[PreTokenizer], encoding: str
) -> BpeModel:
    """Drop the `whole_words` that the pattern would split, and that so never reach the model.

    Often none is left, and C is quicker with none.
    """
    last = before[-1] if before else None
    if model.whole_words is model.vocab or not isinstance(last, Split):
        return model
    if last not in (Split(patterns.BYTE_BPE), Split(patterns.SAPNOUS)):
        return model
    is_word = last.pattern.by_regex.fullmatch
    possible = {w for w in model.whole_words if is_word(unspell(w).decode(encoding, "replace"))}
    return (
        model if len(possible) == len(model.whole_words) else replace(model, whole_words=possible)
    )
