"""Hugging Face's tokenizer.json, in versions 1.0 and 2.0, read as `tokenizers` 1.0 reads it."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ...algorithms.added_tokens import Token
from ...algorithms.flagged_tokens import AddedToken, FlaggedTokens
from ...algorithms.rewrite import Step, rewrite
from ...engines.hf import HfModel
from ...engines.hf_words import Bpe
from ..model_file import ModelFile
from .decoders import read_decoder, read_template
from .models import read_model
from .node import Node
from .scores import read_score
from .text_steps import read_normalizers, read_pre_tokenizer

ESCAPED_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


@dataclass(frozen=True)
class TokenizerFile:
    model: HfModel
    special_tokens: Mapping[str, int]
    before: tuple[Token, ...]
    after: tuple[Token, ...]
    eos_token: str | None


def read_tokenizer_json(file: ModelFile) -> TokenizerFile:
    root = Node(file, "", file.json_object(parse_float=read_score))
    _check_no_lone_surrogate(root)
    if not (model_node := root.child("model")):
        raise root.error("has no model")
    with root.all_read("padding", "truncation", "decoder"):
        root.get("version", ("1.0", "2.0"), "1.0")
        normalizers, pre = read_normalizers(root), read_pre_tokenizer(root)
        words = read_model(model_node, pre.byte_level)
        tokens = _added_tokens(root, normalizers)
        before, after = read_template(root)
        roles = root.child("role_to_token")
    ids = _added_ids(root, tokens, words.vocab)
    # Of two tokens that normalize alike, the one with the lower id is found.
    ordered = sorted(tokens.values(), key=lambda entry: -ids[entry[0].piece])
    model = HfModel(
        raw_tokens=FlaggedTokens(token for token, normalized in ordered if not normalized),
        normalizers=normalizers,
        normalized_tokens=FlaggedTokens(token for token, normalized in ordered if normalized),
        first_markers=pre.first_markers,
        later_markers=pre.later_markers,
        splits=pre.splits,
        words=words,
        decoder=None if isinstance(words, Bpe) and words.byte_level else read_decoder(root),
        added=ids,
        printed={ids[token.piece]: token.text for token, _ in ordered},
    )
    return TokenizerFile(
        model,
        special_tokens={piece: ids[piece] for piece, (token, _) in tokens.items() if token.special},
        before=_template_tokens(root, model, before),
        after=_template_tokens(root, model, after),
        eos_token=roles.get("eos_token", str, None) if roles else None,
    )


def _check_no_lone_surrogate(root: Node) -> None:
    if ESCAPED_SURROGATE.search(root.file.data):
        try:
            json.dumps(root.fields, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise root.error("has a lone surrogate in a string") from None


def _added_tokens(root: Node, normalizers: Iterable[Step]) -> dict[str, tuple[AddedToken, bool]]:
    """Return each token by its piece, with whether it is looked for in normalized text."""
    tokens = {}
    for node in root.children("added_tokens"):
        with node.all_read("id", "control"):
            piece, normalized = node.get("content", str), node.get("normalized", bool)
            flags = [node.get(key, bool) for key in ("special", "single_word", "lstrip", "rstrip")]
        if piece:
            text = rewrite(piece, normalizers) if normalized else piece
            tokens[piece] = AddedToken(piece, text, *flags), normalized
    return tokens


def _added_ids(root: Node, pieces: Iterable[str], vocab: Mapping[str, int]) -> dict[str, int]:
    """The ids that the file states do not count: new tokens are numbered as they come."""
    new = [piece for piece in pieces if piece not in vocab]
    new_ids = {piece: id_ for id_, piece in enumerate(new, start=len(vocab))}
    if new and not set(new_ids.values()).isdisjoint(vocab.values()):
        raise root.unsupported("an added token that would get the id of another piece")
    return {piece: new_ids[piece] if piece in new_ids else vocab[piece] for piece in pieces}


def _template_tokens(root: Node, model: HfModel, ids: Iterable[int]) -> tuple[Token, ...]:
    added = {id_: piece for piece, id_ in model.added.items()}
    for id_ in ids:
        if type(id_) is not int or not (id_ in added or id_ in model.piece_of):
            raise root.error(f"has {id_!r:.40} in its template, which is not one of its ids")
    return tuple(Token(added[id_] if id_ in added else model.piece_of[id_], id_) for id_ in ids)
