"""A pipeline as a tokenizer.json, as near as that format's components come.

It is for models that have no such file: byte-level BPE, and SentencePiece's BPE and unigram. Unlike
`save`, it does what a converter would, so that the kit can show where that differs.
"""

from dataclasses import replace
from typing import Any

from ...reference.algorithms.added_tokens import AddedToken
from ...reference.algorithms.normalize import SPACE_MARK, Normalizer
from ...reference.formats.tokenizer_json.writer import describe
from ...reference.formats.tokenizer_json.writer.equivalents import every_merge
from ...reference.patterns import Pattern
from ...reference.pipeline import AddedTokens, Pipeline, decoders, normalizers
from ...reference.pipeline.models import BpeModel, Model, ScoredBpeModel, UnigramModel
from ...reference.pipeline.normalizers import SentencePieceNormalizer
from ...reference.pipeline.pre_tokenizers import ByteLevel, Split, patterns


def has_counterparts(pipeline: Pipeline) -> bool:
    match pipeline.normalizers, pipeline.pre_tokenizers, pipeline.model:
        case (), (Split(), ByteLevel()), BpeModel():
            return True
        case (SentencePieceNormalizer(settings),), (), ScoredBpeModel() | UnigramModel() as model:
            return bool(model.scores) and not settings.add_at_end
    return False


def tokenizer_json(pipeline: Pipeline) -> dict[str, Any]:
    pipeline = replace(pipeline, post_processors=())
    match pipeline.normalizers, pipeline.pre_tokenizers:
        case (), (Split() as split, ByteLevel()):
            # A file's ByteLevel has GPT-2's pattern built in, and some libraries know no other.
            split = Split(patterns.WELL_KNOWN.get(split.pattern.source, split.pattern))
            pipeline = replace(pipeline, pre_tokenizers=(split, ByteLevel()))
        case (SentencePieceNormalizer(settings),), ():
            vocab = pipeline.model.vocab
            symbols = (AddedToken(piece, vocab[piece]) for piece in settings.symbols & vocab.keys())
            pipeline = replace(
                pipeline,
                added_tokens=AddedTokens((*pipeline.added_tokens.tokens, *symbols)),
                normalizers=_normalizers(settings),
                model=_model(pipeline),
                decoders=_decoders(settings),
            )
    return describe(pipeline)


def _normalizers(settings: Normalizer) -> tuple[normalizers.Normalizer, ...]:
    stages: list[normalizers.Normalizer] = []
    if settings.rules:
        stages.append(normalizers.Precompiled(settings.rules))
    if settings.collapse_spaces:
        stages.append(normalizers.ReplacePattern(Pattern(rf"\A +|[ {SPACE_MARK}]+\z"), ""))
        stages.append(normalizers.ReplacePattern(Pattern(" {2,}"), " "))
    if settings.add_space:
        stages.append(normalizers.Prepend(SPACE_MARK))
    return (*stages, normalizers.Replace(" ", SPACE_MARK))


def _decoders(settings: Normalizer) -> tuple[decoders.Decoder, ...]:
    unmarking = decoders.NormalizeEach(normalizers.Replace(SPACE_MARK, " "))
    stages = unmarking, decoders.ByteFallback(), decoders.Utf8("whole run")
    return (*stages, decoders.StripStart(" ", 1)) if settings.add_space else stages


def _model(pipeline: Pipeline) -> Model:
    model = pipeline.model
    if not isinstance(model, ScoredBpeModel):
        return model
    best_first = {piece: -score for piece, score in model.scores.items() if piece in model.vocab}
    vocab = {piece: id_ for id_, piece in sorted(pipeline.piece_of.items())}
    return BpeModel(vocab, every_merge(best_first), fallback=model.fallback, fuse_unknown=True)
