"""Which characters of a text each id came from. Each engine's model has its way to find out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, singledispatch
from itertools import accumulate, pairwise
from typing import Any

from .algorithms.added_tokens import Segment
from .algorithms.space_filter import is_dropped
from .engines import Engine, EngineModel
from .engines.byte_bpe import ByteBpeModel
from .engines.cpm import CpmModel
from .engines.hf import HfModel
from .engines.sentencepiece import PieceType, SentencePieceModel

Span = tuple[int, int]


def segment_spans(
    model: EngineModel, engine: Engine, text: str, segments: Iterable[Segment], prefix: str
) -> Iterator[Span]:
    """Find the segments in their text, in order. Each stretch has had `prefix` put before it."""
    done = 0
    for segment in segments:
        own = segment.removeprefix(prefix) if isinstance(segment, str) else segment.text
        start = text.index(own, done)  # further on than `done` where a token swallowed whitespace
        done = start + len(own)
        if isinstance(segment, str):
            shift = start - len(prefix)
            for first, end in spans_of(model, engine, segment):
                yield max(first + shift, start), max(end + shift, start)
        else:
            yield start, done


@singledispatch
def spans_of(model: EngineModel, engine: Any, text: str) -> list[Span]:
    """Return a span for each id of `engine.encode(text)`."""
    raise NotImplementedError(type(model))


@spans_of.register
def _byte_bpe(model: ByteBpeModel, engine: Any, text: str) -> list[Span]:
    widths = map(len, engine.pieces(text))  # a piece is spelled with one character for each byte
    owner = owners(text) if model.encoding == "utf-8" else range(len(text))
    return [(owner[start], owner[end - 1] + 1) for start, end in end_to_end(widths)]


@spans_of.register
def _cpm(model: CpmModel, engine: Any, text: str) -> list[Span]:
    pieces, widths = [], []
    for word in engine.words(text):
        for start, end, piece in model.word_matches(word):
            pieces.append(piece or model.unknown)
            widths.append(end - start)
    space = model.piece_of.get(model.space_id) if model.space_id is not None else None
    spaced = model.spaced.__contains__
    spans = enumerate(end_to_end(widths))
    return [span for at, span in spans if not (space and is_dropped(pieces, at, space, spaced))]


@spans_of.register
def _sentencepiece(model: SentencePieceModel, engine: Any, text: str) -> list[Span]:
    ids = engine.encode(text)
    parts = model.normalizer.parts(text.encode())
    owner = [*owners(text), len(text)]
    origins: list[Span] = []  # for each byte of the normalized text
    for start, end, new in parts:
        origin = (owner[start], owner[end - 1] + 1 if end > start else owner[start])
        origins += [origin] * len(new.encode())

    widths = [1 if model.types[i] == PieceType.BYTE else len(model.pieces[i].encode()) for i in ids]
    if model.unknown_id in ids:  # which does not say how much text it stands for
        widths = engine.widths("".join(part.text for part in parts))
    return [(origins[start][0], origins[end - 1][1]) for start, end in end_to_end(widths)]


@spans_of.register
def _hf(model: HfModel, engine: Any, text: str) -> list[Span]:
    cover = cache(model.words.cover)
    spans = []
    for stretch in model.stretches(text, traced=True):
        if stretch.token is not None:
            spans.append(stretch.origin(0, len(stretch.text)))
            continue
        words = [stretch] if stretch.text else []
        for split in model.splits:
            words = [word.part(*bounds) for word in words for bounds in split.bounds(word.text)]
        spans += [word.origin(start, end) for word in words for start, end, _ in cover(word.text)]
    return spans


def owners(text: str) -> Sequence[int]:
    """Return, for each byte of the text's UTF-8, the index of its character.

    >>> owners("aéb")
    [0, 1, 1, 2]
    """
    if text.isascii():
        return range(len(text))
    return [index for index, character in enumerate(text) for _ in character.encode()]


def end_to_end(widths: Iterable[int]) -> Iterator[Span]:
    return pairwise(accumulate(widths, initial=0))
