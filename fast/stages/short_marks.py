"""Letting a plain space stand for `▁`, in a pipeline that would turn every space into one.

The text then needs little rewriting, and more of its words fit the word cache's short keys.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...reference.algorithms.normalize import SPACE_MARK
from ...reference.pipeline import Pipeline
from ...reference.pipeline.models import BpeModel, UnigramModel
from ...reference.pipeline.normalizers import (
    MarkWhitespace,
    Prepend,
    Replace,
    SentencePieceNormalizer,
    Strip,
)
from ...reference.pipeline.pre_tokenizers import EachWord, PreTokenizer, Split
from ...reference.pipeline.segment import Edit

MARK, UNMARK = Replace(" ", SPACE_MARK), Replace(SPACE_MARK, " ")


@dataclass(frozen=True)
class MarkAsSpace(MarkWhitespace):
    def edits(self, text: str) -> Iterator[Edit]:
        return (edit._replace(new=edit.new and " ") for edit in super().edits(text))


def takes_short_marks(pipeline: Pipeline) -> bool:
    model = pipeline.model
    # That stage would write short marks too, before the stages that look for real ones.
    if any(isinstance(stage, SentencePieceNormalizer) for stage in pipeline.normalizers):
        return False
    # A mark that fell back on its bytes would get those of a space.
    if SPACE_MARK not in model.vocab or any(SPACE_MARK in e.piece for e in model.fallback.entries):
        return False
    if isinstance(model, BpeModel):
        return not (model.prefix or model.suffix or model.aliases or model.looks_up_last)
    return isinstance(model, UnigramModel)


def with_short_marks(stages: tuple[PreTokenizer, ...]) -> tuple[PreTokenizer, ...] | None:
    """Return what does the work of a tokenizer.json's Metaspace, if that is what these are."""
    short: list[PreTokenizer]
    match stages:
        case (EachWord(Replace() as marking, False), *rest) if marking == MARK:
            short = [EachWord(UNMARK)]
        case (EachWord(Strip()) as strip, EachWord(MarkWhitespace("▁"), False), *rest):
            short = [strip, EachWord(MarkAsSpace(SPACE_MARK)), EachWord(UNMARK)]
        case _:
            return None
    for stage in rest:
        match stage:
            case EachWord(Prepend("▁") as prepend):
                short.append(replace(stage, normalizer=replace(prepend, prefix=" ")))
            case Split(mark="▁"):
                short.append(Split.before(" "))
            case _:
                return None
    return tuple(short)
