"""Decoders in any order, as the steps of csrc/decoders/steps.h."""

from collections import deque
from collections.abc import Iterable, Iterator

from ...reference.algorithms.byte_alphabet import ALPHABET
from ...reference.pipeline import decoders
from ...reference.pipeline.decoders.pieces import CLEANUP
from ...reference.pipeline.normalizers import Normalizer, Replace
from ..core import CStage, lib, uint32s
from .in_python import NoTwinError
from .normalizers import twin_of

MOST_REPEATS = 2**32 - 1


def compile_steps(stages: Iterable[decoders.Decoder]) -> Iterator[CStage]:
    rest = deque(stages)
    fused_early = False  # whether C has joined what the streams still give as fragments
    while rest:
        stage = rest.popleft()
        if fused_early and not stage.ignores_bounds:
            raise NoTwinError(stage)
        match stage, rest[0] if rest else None:
            case decoders.ByteFallback(), decoders.Utf8("whole run"):
                rest.popleft()
                yield _step(lib.TM_STEP_BYTE_FALLBACK)
            case decoders.FromByteLevel(), decoders.Utf8("each character"):
                rest.popleft()
                yield _step(lib.TM_STEP_UNSPELL, alphabet=uint32s(map(ord, ALPHABET)))
                yield _step(lib.TM_STEP_REPAIR_UTF8)
                fused_early = True
            case decoders.StripStart(character, most), _:
                yield _strip(character, most, 0, ignores_bounds=True)
                fused_early = True
            case decoders.StripEnd(character, most), _:
                yield _strip(character, 0, most, ignores_bounds=True)
                fused_early = True
            case decoders.Fuse(), _:
                yield _step(lib.TM_STEP_FUSE)
                fused_early = False
            case _:
                yield from _on_pieces(stage)


def _on_pieces(stage: decoders.Decoder) -> Iterator[CStage]:
    match stage:
        case decoders.NormalizeEach(normalizer):
            yield _normalize(normalizer)
        case decoders.StripEach(character, most_at_start, most_at_end):
            yield _strip(character, most_at_start, most_at_end)
        case decoders.Metaspace(mark, drops_from_first):
            yield from _replace(mark, "" if drops_from_first else " ", lib.TM_FIRST)
            yield from _replace(mark, " ", lib.TM_ALL_BUT_FIRST)
        case decoders.EndOfWord(suffix):
            yield from _replace(suffix, " ", lib.TM_ALL_BUT_LAST)
            yield from _replace(suffix, "", lib.TM_LAST)
        case decoders.JoinWordPieces(prefix, cleanup):
            yield _step(lib.TM_STEP_START_WORDS, text=prefix, which=lib.TM_ALL_BUT_FIRST)
            yield from _clean_up() if cleanup else ()
        case decoders.Ctc(blank, word_delimiter, cleanup):
            yield _step(lib.TM_STEP_DROP_REPEATS)
            yield from _replace(blank, "")
            yield from (*_clean_up(), *_replace(word_delimiter, " ")) if cleanup else ()
            yield _step(lib.TM_STEP_DROP_EMPTY)
        case _:
            raise NoTwinError(stage)


def _step(kind: int, **tables: object) -> CStage:
    return CStage("", {"step": kind, **tables})


def _normalize(normalizer: Normalizer, which: int = lib.TM_ALL, **more: object) -> CStage:
    name, tables, partner = twin_of(normalizer)
    return CStage(name, {**tables, "step": lib.TM_STEP_NORMALIZE, "which": which, **more}, partner)


def _replace(old: str, new: str, which: int = lib.TM_ALL) -> Iterator[CStage]:
    """As `str.replace`, which finds "" around every character. `new` is then a space or nothing."""
    if old:
        yield _normalize(Replace(old, new), which, text=old)
    elif new:
        yield _step(lib.TM_STEP_SPACE_OUT, which=which)


def _clean_up() -> Iterator[CStage]:
    return (_normalize(Replace(old, new)) for old, new in CLEANUP)


def _strip(character: str, at_start: int, at_end: int, *, ignores_bounds: bool = False) -> CStage:
    at_start, at_end = min(at_start, MOST_REPEATS), min(at_end, MOST_REPEATS)
    limits = {"most_at_start": at_start, "most_at_end": at_end}
    return _step(lib.TM_STEP_STRIP, text=character, ignores_bounds=ignores_bounds, **limits)
