"""The chain that gives spans and word ids: csrc/tracing/. It is compiled when first needed.

trace, added tokens, normalizers, added tokens, post-processors, pre-tokenizers, place_tokens,
cache, model
"""

import warnings
from dataclasses import replace
from itertools import starmap

from ...reference.algorithms.byte_alphabet import USED_BY_UTF8
from ...reference.pipeline import Pipeline
from ...reference.pipeline.models import BpeModel, Model, UnigramModel, WordPieceModel
from ...reference.pipeline.normalizers.bert import SET_CHINESE_APART
from ...reference.pipeline.offsets import with_whitespace_split
from ..core import CStage, Handle, new_engine
from . import Program, outer_stages, stages_on_ids
from .fusing import fuse
from .models import compile_model
from .normalizers import twin_of
from .numbering import Numbering
from .pre_tokenizers import compile_traced_pre_tokenizers
from .segmenter import CSegmenter
from .spelling import Spelling

MOST_STAGES = 128


class UntraceableError(ValueError):
    """It names what C cannot trace."""


def tracer_or_warning(pipeline: Pipeline, program: Program, as_tokenizers: bool) -> Handle | None:
    traced = with_whitespace_split(pipeline.for_tracing) if as_tokenizers else pipeline.for_tracing
    try:
        return compile_tracer(traced, program.numbering, program.segmenter)
    except UntraceableError as error:
        if not program.in_python:  # or else loading has said so
            warnings.warn(
                f"C cannot find this model's spans, because of {error}. They are found in Python, "
                "on one thread and many times more slowly",
                RuntimeWarning,
                stacklevel=5,
            )
        return None


def compile_tracer(
    pipeline: Pipeline, numbering: Numbering, segmenter: CSegmenter | None
) -> Handle:
    fused = fuse(pipeline, traced=True)
    _check_pieces_tell_places(fused.model, fused.spelling)
    model, fusing = _without_fusing(fused.model)
    template, *outer = outer_stages(pipeline, fused, numbering)
    last = compile_model(model, fused.spelling, numbering)
    tables = _placing_tables(model, last, fused.spelling, numbering) | fusing
    placing = CStage("place_tokens", tables | {"finds_words": fused.restarts_at_spaces})
    if fused.restarts_at_spaces:
        last = CStage("running_unigram", {**last.tables, "precise": True})
    if fused.splits_han:
        at = outer.index(twin_of(SET_CHINESE_APART))
        outer[at] = CStage(outer[at].name, {**outer[at].tables, "spares_han": True})
    outer += stages_on_ids(pipeline, fused, numbering)
    inner = compile_traced_pre_tokenizers(fused, segmenter, placing)
    chain = [template._replace(name="trace"), *outer, *inner, last]
    for stage in chain:
        if stage.name == "callback":
            raise UntraceableError(f"its stage {stage.tables['cause']}")
    if len(chain) > MOST_STAGES:
        raise UntraceableError(f"its more than {MOST_STAGES} stages")
    return new_engine(chain, len(numbering.pieces))


def _check_pieces_tell_places(model: Model, spelling: Spelling) -> None:
    """Refuse a model whose pieces do not show how much of a word each stands for.

    C places tokens by the lengths of their pieces. No published model is known to fail this.
    """
    fallback = model.fallback
    lacks_bytes = None in fallback.byte_entries
    fuses = isinstance(model, UnigramModel) and model.fuse_unknown
    if lacks_bytes and (fuses or not fallback.unknown):
        raise UntraceableError("its byte fallback, which lacks some bytes")
    if isinstance(model, UnigramModel) and fuses and fallback.unknown:
        unknown = fallback.unknown.piece
        is_in_pieces = any(unknown in piece and piece != unknown for piece in model.vocab)
        if (is_in_pieces and unknown in model.vocab) or model.unknown_score > 0:
            raise UntraceableError("its runs of unknown text that can spell a piece")
    if not isinstance(model, BpeModel):
        return
    if model.prefix or model.suffix:
        # A character may then be known in one place and not in another.
        if fallback.byte_entries or _drops(model, spelling):
            raise UntraceableError("its BPE, which has affixes and no plain unknown piece")
        if fallback.unknown and fallback.unknown.piece in starmap(model.join, model.ranks):
            raise UntraceableError("its merge that makes the unknown piece")
    if model.synonyms:
        raise UntraceableError("its pieces that share an id")
    own = {entry.piece for entry in fallback.entries}
    marks = {"<0x" if piece.startswith("<0x") else piece for piece in own}
    suspects = any(mark in piece and piece not in own for mark in marks for piece in model.vocab)
    if suspects and any(own.intersection(pair) for pair in model.ranks):
        raise UntraceableError("its merges of unknown text")


def _drops(model: Model, spelling: Spelling) -> bool:
    """Whether the model may leave a character out."""
    if model.fallback.entries or (isinstance(model, BpeModel) and model.looks_up_last):
        return False
    if spelling is not Spelling.BYTES:
        return True
    pieces = list(USED_BY_UTF8)
    if isinstance(model, BpeModel):
        places = [(continues, ends) for continues in (False, True) for ends in (False, True)]
        pieces = [model.symbol(p, continues=c, ends=e) for p in pieces for c, e in places]
    return not all(piece in model.vocab for piece in pieces)


def _without_fusing(model: Model) -> tuple[Model, dict[str, object]]:
    """One id for a run of unknown characters would not tell its length, so they fuse later."""
    if not isinstance(model, BpeModel | UnigramModel) or model.fallback.byte_entries:
        return model, {}
    if not model.fuse_unknown:
        return model, {}
    tables: dict[str, object] = {"fuses": True, "fuses_text": isinstance(model, UnigramModel)}
    return replace(model, fuse_unknown=False), tables


def _can_be_text(piece: str, model: Model) -> bool:
    """Whether a piece of the fallback, such as `<unk>`, may also stand for its own spelling."""
    if isinstance(model, BpeModel) and (
        model.prefix or model.suffix or piece[:1] not in model.vocab
    ):
        return False
    return piece in model.vocab


def _placing_tables(
    model: Model, compiled: CStage, spelling: Spelling, numbering: Numbering
) -> dict[str, object]:
    texts = numbering.pieces.copy()
    for entry in model.fallback.entries:
        if not _can_be_text(entry.piece, model):
            texts[numbering.of_entry(entry)] = ""
    return {
        "texts": spelling.table(texts),
        "prefix": model.prefix if isinstance(model, BpeModel | WordPieceModel) else "",
        "suffix": model.suffix if isinstance(model, BpeModel) else "",
        "unknown": compiled.tables["unknown"],
        "fallback_bytes": compiled.tables["fallback_bytes"],
        "on_bytes": spelling is Spelling.BYTES,
        "unknown_words": isinstance(model, WordPieceModel) and not model.unknown_by_character,
        "drops": _drops(model, spelling),
    }
