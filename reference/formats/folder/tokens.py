"""Adding a folder's tokens, and its EOS, to the Pipeline that a reader gave."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ...algorithms.added_tokens import AddedToken
from ...pipeline import Pipeline
from ...pipeline.decoders import FromByteLevel
from ...pipeline.normalizers import SentencePieceNormalizer, normalize
from ..sapnous_files import CONFIG
from .classes import EOS
from .roles import ROLES
from .settings import DECODER, FLAGS, FolderSettings


def with_folder_tokens(
    pipeline: Pipeline, settings: FolderSettings, *, is_whole: bool = False
) -> Pipeline:
    """Return the same object if the folder changes nothing.

    `is_whole` is for a tokenizer.json. Its own added tokens keep their flags, and its reader has
    already weighed the EOS of tokenizer_config.json against its own.
    """
    eos = settings.role("eos_token")
    if not eos and settings.class_name in EOS:
        eos = AddedToken(EOS[settings.class_name], None)
    is_weighed = is_whole and settings.comes_from("eos_token", CONFIG)
    if eos and is_weighed and _id_of(pipeline, eos.piece) is not None:
        eos = None
    tokens = list(_new_tokens(pipeline, settings, is_whole))
    if not is_whole:
        tokens += _flagged_by_roles(pipeline, settings)
    if tokens:
        pipeline = with_tokens(pipeline, tokens)
    eos_id = _id_of(pipeline, eos.piece) if eos else None
    return pipeline if eos_id in (None, pipeline.eos_id) else replace(pipeline, eos_id=eos_id)


def with_tokens(pipeline: Pipeline, tokens: Iterable[AddedToken]) -> Pipeline:
    """Add tokens that have ids. One takes the place of an added token that is spelled alike."""
    new = {token.piece: _as_looked_for(pipeline, token) for token in tokens}
    ids = {piece: token.id for piece, token in new.items() if token.id is not None}
    old = added_tokens_of(pipeline)
    special = {piece: id_ for piece, id_ in pipeline.special_tokens.items() if piece not in new}
    special |= {piece: id_ for piece, id_ in ids.items() if new[piece].special}
    on_bytes = FromByteLevel() in pipeline.decoders
    printed = {
        id_: piece.encode() if on_bytes else new[piece].text
        for piece, id_ in ids.items()
        if piece not in old and piece not in pipeline.model.vocab
    }
    raw = [token for token in pipeline.added_tokens.tokens if token.piece not in new]
    normalized = [token for token in pipeline.normalized_tokens.tokens if token.piece not in new]
    for token in new.values():
        (raw if token.normalized is None else normalized).append(token)
    return replace(
        pipeline,
        added_tokens=replace(pipeline.added_tokens, tokens=tuple(raw)),
        normalized_tokens=replace(pipeline.normalized_tokens, tokens=tuple(normalized)),
        printed={**pipeline.printed, **printed},
        special_tokens=special,
    )


def added_tokens_of(pipeline: Pipeline) -> Mapping[str, AddedToken]:
    return {token.piece: token for token in pipeline.all_added_tokens}


def described(token: AddedToken) -> dict[str, Any]:
    """Return a token as tokenizer.json lists it."""
    flags = {flag: getattr(token, flag) for flag in FLAGS}
    is_normalized = token.normalized is not None
    return {"id": token.id, "content": token.piece, **flags, "normalized": is_normalized}


def user_defined_symbols(pipeline: Pipeline) -> frozenset[str]:
    """These pieces of a SentencePiece model are matched whole without being added tokens."""
    stages = (s for s in pipeline.normalizers if isinstance(s, SentencePieceNormalizer))
    return frozenset().union(*(stage.settings.symbols for stage in stages))


def _id_of(pipeline: Pipeline, piece: str) -> int | None:
    added = added_tokens_of(pipeline).get(piece)
    return added.id if added else pipeline.model.vocab.get(piece)


def _as_looked_for(pipeline: Pipeline, token: AddedToken) -> AddedToken:
    # SentencePiece's normalizer would put `▁` before the token, so transformers does not use it.
    adds_marks = any(isinstance(stage, SentencePieceNormalizer) for stage in pipeline.normalizers)
    if token.normalized is None or adds_marks:
        return token._replace(normalized=None)
    return token._replace(normalized=normalize(token.piece, pipeline.normalizers))


def _new_tokens(
    pipeline: Pipeline, settings: FolderSettings, is_whole: bool
) -> Iterable[AddedToken]:
    """Yield the tokens that change something, and warn of those that contradict the model."""
    added, symbols = added_tokens_of(pipeline), user_defined_symbols(pipeline)
    owners: dict[int | None, str] = {}
    problems: dict[str, list[str]] = {}
    for file, token in settings.tokens:
        piece, id_, known = token.piece, token.id, added.get(token.piece)
        own_id = known.id if known else pipeline.model.vocab.get(piece)
        problem = None
        if own_id is None and id_ is not None:
            if (owner := pipeline.piece_of.get(id_, owners.setdefault(id_, piece))) != piece:
                problem = f"the id {id_}, which is that of {owner!r:.40}"
        elif own_id != id_:
            problem = f"the id {id_}, but the model has it at {own_id}"
        elif known and is_whole and _flags(pipeline, known) != _flags(pipeline, token):
            problem = "other flags than the model's file does"
        if problem:
            problems.setdefault(file.name, []).append(f"{piece!r:.40} {problem}")
        elif known:
            token = token._replace(special=known.special)
            if not is_whole and _flags(pipeline, known) != _flags(pipeline, token):
                yield token
        elif piece not in symbols:
            yield token
    for name, (first, *others) in problems.items():
        more = f", nor is what it says of {len(others)} more" if others else ""
        warnings.warn(f"{name} gives {first}; that is not applied{more}", stacklevel=2)


def _flagged_by_roles(pipeline: Pipeline, settings: FolderSettings) -> Iterable[AddedToken]:
    """A role may give flags to a token that no file lists, as `lstrip` to RoBERTa's `<mask>`.

    transformers adds each role's token in turn, unless it has had the same one. The last stays.
    """
    added, listed = added_tokens_of(pipeline), {token.piece for _, token in settings.tokens}
    named = list(settings.named_tokens())
    if settings.get(DECODER) is not None:  # then transformers leaves special_tokens_map.json unread
        named = [(key, token) for key, token in named if settings.comes_from(key, CONFIG)]
    if not settings.get("eos_token"):  # the model's class then names its own
        own = (token for token in added.values() if token.id == pipeline.eos_id)
        named += [("eos_token", token._replace(id=None)) for token in own]
    turns = {f"{role}_token": turn for turn, role in enumerate(ROLES)}
    named.sort(key=lambda pair: turns.get(pair[0], len(turns)))
    last = {token.piece: token for token in dict.fromkeys(token for _, token in named)}
    for piece, token in last.items():
        known = None if piece in listed else added.get(piece)
        if known and _flags(pipeline, known) != _flags(pipeline, token):
            yield token._replace(id=known.id, special=known.special)


def _flags(pipeline: Pipeline, token: AddedToken) -> tuple[bool, ...]:
    """Return those that decide where the token is found."""
    is_normalized = bool(pipeline.normalizers) and _as_looked_for(pipeline, token).normalized
    return token.single_word, token.lstrip, token.rstrip, bool(is_normalized)
