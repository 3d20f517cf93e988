"""The table from stage to C. It turns a Pipeline into the chain of stages that the core runs.

Each file here has one kind of stage, and gives each its twin in csrc/ with the tables that it
reads. Neighbouring stages may be fused, and a word cache is put in. The chain is in the order of
the calls, so whatever works on ids stands before the stages that make them:

    template, added tokens, normalizers, added tokens, post-processors, pre-tokenizers, cache, model
"""

import warnings
from collections.abc import Callable
from typing import NamedTuple

from ...reference.pipeline import Pipeline
from ...reference.pipeline.post_processors import FuseUnknown, PostProcessor, SpaceFilter
from ...reference.pipeline.pre_tokenizers import Jieba
from ..core import CStage, Handle, new_engine, uint32s
from .added_tokens import compile_added_tokens
from .fusing import Fused, fuse
from .in_python import NoTwinError
from .models import compile_model, fits_cache
from .normalizers import compile_normalizers
from .numbering import Numbering
from .pre_tokenizers import compile_pre_tokenizers
from .segmenter import CSegmenter, stock_segmenter


class Program(NamedTuple):
    handle: Handle
    numbering: Numbering
    in_python: bool
    """Whether some stage has no twin, so that C calls back for it."""
    follows_jieba: bool
    segmenter: CSegmenter | None
    """With `follows_jieba`, the state of the process's jieba that this was compiled for."""
    tracers: dict[bool, Handle | None]
    """The chains of tracing.py that have been needed so far, by `as_tokenizers`."""


def compile_pipeline(
    pipeline: Pipeline, process_segmenter: Callable[[], CSegmenter | None] = stock_segmenter
) -> Program:
    follows_jieba = Jieba(follows_process=True) in pipeline.pre_tokenizers
    segmenter = process_segmenter() if follows_jieba else None
    numbering, fused = Numbering(pipeline), fuse(pipeline)
    outer = outer_stages(pipeline, fused, numbering)
    word_stages = compile_pre_tokenizers(fused, segmenter)
    if not fits_cache(fused.model):
        word_stages = [stage for stage in word_stages if stage.name != "cache"]
    model = compile_model(fused.model, fused.spelling, numbering)  # which may number more pieces
    if fused.restarts_at_spaces:
        model = CStage("running_unigram", {**model.tables, "precise": True})
    chain = [*outer, *stages_on_ids(pipeline, fused, numbering), *word_stages, model]

    in_python = [stage.tables["cause"] for stage in chain if stage.name == "callback"]
    if in_python and not follows_jieba:  # to leave an edited jieba to itself is no news
        warnings.warn(
            f"this model's stage {' and its '.join(in_python)} has no twin in C. It runs in "
            "Python, on one thread and many times more slowly",
            RuntimeWarning,
            stacklevel=5,
        )
    handle = new_engine(chain, len(numbering.pieces))
    return Program(handle, numbering, bool(in_python), follows_jieba, segmenter, {})


def outer_stages(pipeline: Pipeline, fused: Fused, numbering: Numbering) -> list[CStage]:
    """Return all that stands before the post-processors. The template is first."""
    template = {
        "before": uint32s(map(numbering.of_entry, pipeline.template.before)),
        "after": uint32s(map(numbering.of_entry, pipeline.template.after)),
    }
    return [
        CStage("template", template),
        *compile_added_tokens(pipeline.added_tokens, numbering),
        *compile_normalizers(fused.normalizers, fused.spelling),
        *compile_added_tokens(pipeline.normalized_tokens, numbering),
    ]


def stages_on_ids(pipeline: Pipeline, fused: Fused, numbering: Numbering) -> list[CStage]:
    """Return the post-processors. Their tables go by piece, so compile the model first."""
    stages = reversed(fused.post_processors + pipeline.post_processors)
    return [_post_processor(stage, numbering) for stage in stages]


def _post_processor(stage: PostProcessor, numbering: Numbering) -> CStage:
    match stage:
        case FuseUnknown(unknown_id):
            return CStage("fuse_unknown", {"unknown": uint32s([numbering.of_id(unknown_id)])})
        case SpaceFilter(space, spaced):
            flags = bytes(map(spaced.__contains__, numbering.pieces))
            number = uint32s([numbering.pieces.index(space)] if space in numbering.pieces else [])
            return CStage("space_filter", {"space": number, "spaced": flags})
    raise NoTwinError(stage)
