"""Decoders in C: csrc/decoders/. The usual order has a quick path, and any other runs in steps."""

import warnings
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Sequence
from itertools import compress, count, repeat, takewhile
from operator import is_
from typing import Any, NamedTuple, TypeVar

from ...reference.algorithms.byte_alphabet import not_in_alphabet, spell, unspell
from ...reference.formats.folder.settings import LARGEST_ID
from ...reference.pipeline import Pipeline, decoders
from ...reference.pipeline.decoders import EachPiece, Fragment
from ...reference.pipeline.normalizers import Replace
from ..core import CStage, Handle, Tables, lib, new_decoder, strings, uint32s, utf8_strings
from .decoder_steps import compile_steps
from .in_python import NoTwinError
from .normalizers import sentencepiece_tables
from .numbering import Numbering
from .spelling import alphabet_bytes

Wanted = TypeVar("Wanted")

REPLACED_IN_C = {"each byte": lib.TM_REPLACE_EACH_BYTE, "whole run": lib.TM_REPLACE_WHOLE_RUN}
REPLACED_BY_PYTHON = {"each character": "replace", "nothing": "strict"}
RESPELLERS = decoders.JoinWithSpaces, decoders.Metaspace, decoders.NormalizeEach, decoders.StripEach


class CDecoder(NamedTuple):
    handle: Handle
    errors: str
    """The error handler with which Python turns the decoded bytes into a str."""
    takes_ids: bool
    """Whether C is given ids. If not, as when one is negative, it is given the pieces' numbers."""


def compile_decoders(pipeline: Pipeline, numbering: Numbering) -> CDecoder | None:
    """Return None if only the decoders' streams will do."""
    try:
        return _in_usual_order(pipeline, numbering) or _in_steps(pipeline, numbering)
    except NoTwinError as error:
        name = type(error.args[0]).__name__
        warnings.warn(
            f"this model's decoder {name} has no twin in C where it stands. Decoding runs in "
            "Python, many times more slowly",
            RuntimeWarning,
            stacklevel=6,
        )
        return None


def _in_steps(pipeline: Pipeline, numbering: Numbering) -> CDecoder:
    """The first decoders need no steps, as far as they can be run beforehand on every piece."""
    each: list[Any] = list(
        takewhile(lambda stage: isinstance(stage, RESPELLERS), pipeline.decoders)
    )
    steps = list(compile_steps(pipeline.decoders[len(each) :]))
    fragments = _fragments(pipeline, numbering)
    if bytes in set(map(type, fragments)):
        raise NoTwinError(pipeline.decoders[0] if pipeline.decoders else pipeline)
    return _decoder(pipeline, numbering, _surface_tables(fragments, each, None), steps)


def _decoder(
    pipeline: Pipeline,
    numbering: Numbering,
    tables: Tables,
    steps: Sequence[CStage] = (),
    errors: str = "surrogatepass",
) -> CDecoder:
    ids: list[Any] = numbering.ids[: numbering.known_count]
    takes_ids = not ids or (ids[0] >= 0 and ids[-1] <= LARGEST_ID)
    for id_ in pipeline.special_ids:
        for number in range(bisect_left(ids, id_), bisect_right(ids, id_)):
            tables["traits"][number] |= lib.TM_IS_SPECIAL
    if takes_ids and not numbering.numbers_are_ids:
        tables = {**tables, "has_ids": True, "ids": uint32s(ids)}
    return CDecoder(new_decoder(tables, steps), errors, takes_ids)


def _in_usual_order(pipeline: Pipeline, numbering: Numbering) -> CDecoder | None:
    stages = deque(pipeline.decoders)

    def take(kind: type[Wanted]) -> Wanted | None:
        return stages.popleft() if stages and isinstance(stages[0], kind) else None  # type: ignore[return-value]

    restore = take(decoders.RestoreSpaces)
    each = list(iter(lambda: take(EachPiece), None))  # type: ignore[type-abstract]
    utf8, strip, last = take(decoders.Utf8), take(decoders.StripStart), take(decoders.Denormalize)
    # C keeps one notion of where the text starts.
    if stages or (any(map(_lingers, each)) and len(each) > 1):
        return None

    fragments = _fragments(pipeline, numbering)
    if utf8 and utf8.replaces in REPLACED_BY_PYTHON:
        if each != [decoders.FromByteLevel()] or restore or strip or last:
            return None
        errors = REPLACED_BY_PYTHON[utf8.replaces]
        return _decoder(pipeline, numbering, _byte_level_tables(fragments), errors=errors)

    tables: dict[str, Any] = {**_surface_tables(fragments, each, restore)}
    if utf8:
        tables["broken_utf8"] = REPLACED_IN_C[utf8.replaces]
    elif any(traits & lib.TM_IS_BYTES for traits in set(tables["traits"])):
        return None
    if restore:
        space = [] if restore.space is None else [numbering.number_of_id[restore.space_id]]
        tables |= {"restores_spaces": True, "space": uint32s(space)}
    if strip:
        tables |= {"strip": strip.character, "strip_most": min(strip.most, 2**32 - 1)}
    if last:
        tables |= {"denormalizes": True, **sentencepiece_tables(last.settings)}
    return _decoder(pipeline, numbering, tables)


def _fragments(pipeline: Pipeline, numbering: Numbering) -> list[Fragment]:
    ids: list[Any] = numbering.ids[: numbering.known_count]
    # Where two pieces have one id, only one of them is printed.
    pieces = numbering.pieces if numbering.numbers_are_ids else map(pipeline.piece_of.get, ids)
    return list(map(pipeline.printed.get, ids, pieces))  # type: ignore[arg-type]


def _byte_level_tables(fragments: list[Fragment]) -> Tables:
    """All at once is a hundred times quicker than `unspell` on each."""
    spelled: list[Any] = fragments.copy()
    for number in compress(count(), _are_bytes(fragments)):
        spelled[number] = spell(spelled[number])
    if by_hand := set(not_in_alphabet(spelled)):
        spelled = [spell(unspell(piece)) if piece in by_hand else piece for piece in spelled]
    surfaces = strings(alphabet_bytes("".join(spelled)), map(len, spelled))
    return {"surfaces": surfaces, "traits": bytearray(len(spelled)), "all_bytes": True}


def _surface_tables(
    fragments: list[Fragment], each: Sequence[EachPiece], restore: decoders.RestoreSpaces | None
) -> Tables:
    surfaces = _respelled(fragments, each, at_start=False)
    if start_differs := any(stage.treats_start_apart for stage in each):
        surfaces += _respelled(fragments, each, at_start=True)
    traits = bytearray(_are_bytes(surfaces).replace(b"\1", bytes([lib.TM_IS_BYTES])))
    for number, piece in enumerate(fragments if start_differs and _lingers(each[0]) else ()):
        if isinstance(piece, str) and each[0].stays_at_start(piece):
            traits[len(fragments) + number] |= lib.TM_STAYS_AT_START
    for number, piece in enumerate(fragments if restore else ()):
        if restore and piece in restore.spaced_after:
            traits[number] |= lib.TM_SPACED_AFTER
        if restore and piece in restore.spaced_before:
            traits[number] |= lib.TM_SPACED_BEFORE
    return {"surfaces": utf8_strings(surfaces), "traits": traits, "start_differs": start_differs}


def _lingers(stage: EachPiece) -> bool:
    """Whether the text may, for this decoder, still not have begun after its first piece."""
    return type(stage).stays_at_start is not EachPiece.stays_at_start


def _are_bytes(fragments: list[Fragment]) -> bytes:
    return bytes(map(is_, map(type, fragments), repeat(bytes)))


def _respelled(
    fragments: list[Fragment], each: Sequence[EachPiece], *, at_start: bool
) -> list[Fragment]:
    respelled = fragments.copy()
    for stage in each:
        respelled = _respelled_by(stage, respelled, at_start)
    return respelled


def _respelled_by(stage: EachPiece, pieces: list[Any], at_start: bool) -> list[Fragment]:
    """The decoders of the largest vocabularies need no Python call for each piece."""
    if any(_are_bytes(pieces)):
        return [p if isinstance(p, bytes) else stage.respell(p, at_start) for p in pieces]
    match stage:
        case decoders.NormalizeEach(Replace(old)) | decoders.Metaspace(old) if len(old) == 1:
            new = str(stage.respell(old, at_start))
            return [piece.replace(old, new) for piece in pieces]
        case decoders.ByteFallback():
            return [stage.respell(p, at_start) if "<0x" in p else p for p in pieces]
    return [stage.respell(piece, at_start) for piece in pieces]
