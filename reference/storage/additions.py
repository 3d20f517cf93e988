"""What is added to a model once its files are read: tokens, and with them perhaps an EOS."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple, Self

from ..algorithms.added_tokens import AddedToken
from ..columns import from_arrow
from ..formats.byte_bpe import usual_eos_id
from ..formats.folder.settings import FLAGS, LARGEST_ID
from ..formats.folder.tokens import added_tokens_of, described, with_tokens
from ..pipeline import Pipeline
from ..pipeline.decoders import Fragment
from ..pipeline.pre_tokenizers import ByteLevel


class Additions(NamedTuple):
    tokens: tuple[AddedToken, ...] = ()
    """With their ids. As in a folder's settings, `normalized` only says where one is looked for."""
    eos_token: str | None = None

    def apply(self, pipeline: Pipeline) -> Pipeline:
        if self.tokens:
            pipeline = _with_tokens(pipeline, self.tokens)
        if self.eos_token is None:
            return pipeline
        if self.eos_token not in pipeline.id_of:
            raise ValueError(f"the EOS {self.eos_token!r:.40} is not in the vocabulary")
        return replace(pipeline, eos_id=pipeline.id_of[self.eos_token])

    def with_spellings(self, pipeline: Pipeline, spellings: Iterable[str], special: bool) -> Self:
        """Return these additions with more tokens. `pipeline` has the present ones applied.

        As in `tokenizers`, a piece of the vocabulary keeps its id, and any other gets the next. A
        special token is looked for in the text as it is, and an ordinary one in normalized text.
        """
        new_ids = count(pipeline.vocab_size)
        tokens = []
        for piece in filter(None, dict.fromkeys(_checked(spellings))):
            id_ = pipeline.id_of[piece] if piece in pipeline.id_of else next(new_ids)
            tokens.append(AddedToken(piece, id_, special, normalized=None if special else piece))
        return self.with_tokens(tokens)

    def with_tokens(self, tokens: Iterable[AddedToken]) -> Self:
        """One takes the place of an earlier token that is spelled alike."""
        by_piece = {token.piece: token for token in (*self.tokens, *tokens)}
        return self._replace(tokens=tuple(by_piece.values()))

    def as_data(self) -> dict[str, Any]:
        """Return it as plain data. Pickles and saved folders hold this, so its form is fixed."""
        return {"tokens": list(map(described, self.tokens)), "eos_token": self.eos_token}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        match data:
            case {"tokens": list(tokens), "eos_token": str() | None as eos_token}:
                return cls(tuple(map(_token, tokens)), eos_token)
        raise ValueError(f"{data!r:.60} is not a list of added tokens with an EOS")


NO_ADDITIONS = Additions()


def _token(fields: Any) -> AddedToken:
    match fields:
        case {"id": int(id_), "content": str(piece)} if piece and 0 <= id_ <= LARGEST_ID:
            flags = {flag: bool(fields.get(flag)) for flag in FLAGS}
            normalized = piece if fields.get("normalized") else None
            return AddedToken(piece, id_, normalized=normalized, **flags)
    raise ValueError(f"{fields!r:.60} is not an added token")


def _checked(spellings: Iterable[str]) -> Iterable[str]:
    if isinstance(spellings, str | bytes):
        raise TypeError("with_tokens takes a list of tokens; put a single one in a list")
    if isinstance(spellings, set | frozenset):
        raise TypeError("a set has no order in which to give ids; give with_tokens a sorted list")
    if isinstance(spellings, Mapping):  # as transformers takes {"pad_token": "<pad>"}
        raise TypeError("with_tokens takes a list of tokens, and no mapping of roles or ids")
    for spelling in from_arrow(spellings):
        if not isinstance(spelling, str):
            raise TypeError(f"a token must be a str, not {type(spelling).__name__}")
        if re.search("[\ud800-\udfff]", spelling):
            raise ValueError(f"{spelling!a:.40} has a lone surrogate, and so cannot be a token")
        yield str.__str__(spelling)


def _with_tokens(plain: Pipeline, tokens: tuple[AddedToken, ...]) -> Pipeline:
    """The result is that of a tokenizer.json which lists these tokens too."""
    for piece, id_, *_ in tokens:
        has_other_id = plain.id_of.get(piece, id_) != id_
        id_is_taken = id_ is not None and plain.piece_of.get(id_, piece) != piece
        if has_other_id or (id_is_taken and piece not in plain.id_of):
            raise ValueError(f"the model cannot give the added token {piece!r:.40} the id {id_}")
    pipeline = with_tokens(plain, tokens)
    added, printed = added_tokens_of(pipeline), dict(plain.printed)
    for token in tokens:
        if token.id is not None and (fragment := _printed(plain, added[token.piece])) is not None:
            printed[token.id] = fragment
    # Of two tokens that normalize alike, the one with the lower id is found.
    normalized = sorted(pipeline.normalized_tokens.tokens, key=lambda token: -(token.id or 0))
    return replace(
        pipeline,
        normalized_tokens=replace(pipeline.normalized_tokens, tokens=tuple(normalized)),
        printed=printed,
        eos_id=_eos_id(plain, tokens),
    )


def _printed(plain: Pipeline, token: AddedToken) -> Fragment | None:
    """Return what the decoders get for a token: its text as it is looked for, perhaps normalized.

    None leaves it as the model has it, as for a byte's piece or one that prints nothing.
    """
    if any(isinstance(stage, ByteLevel) for stage in plain.pre_tokenizers):
        return None if token.piece in plain.model.vocab else token.text.encode()
    now = token.piece if token.id is None else plain.printed.get(token.id, token.piece)
    return token.text if now and isinstance(now, str) else None


def _eos_id(plain: Pipeline, tokens: tuple[AddedToken, ...]) -> int | None:
    special = {token.piece: token.id for token in tokens if token.special and token.id is not None}
    return usual_eos_id(special) if plain.eos_id is None else plain.eos_id
