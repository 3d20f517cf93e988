"""The kind `hf`: a tokenizer.json of version 1.0 or 2.0, encoded as `tokenizers` 1.0 does."""

import json
import re
from collections.abc import Iterable, Mapping

from ...algorithms.added_tokens import AddedToken
from ...algorithms.byte_alphabet import mixed_bytes, not_in_alphabet
from ...pipeline import AddedTokens, Pipeline
from ...pipeline.decoders import Fragment
from ...pipeline.normalizers import Normalizer, normalize
from ...pipeline.pre_tokenizers import ByteLevel
from ..byte_bpe import usual_eos_id
from ..model_file import Files
from .decoders import FROM_BYTES, read_decoders
from .models import hidden_entries, read_model
from .node import Node
from .normalizers import read_normalizers
from .pre_tokenizers import check_digits_after_byte_level, read_pre_tokenizers
from .scores import read_score
from .template import read_template

SETTINGS = "tokenizer_config.json"
ESCAPED_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


def read(files: Files, corrected: bool) -> Pipeline:
    """`corrected` matters only for a few patterns: see misread_patterns.py."""
    file = files["tokenizer.json"]
    root = Node(file, "", file.json_object(parse_float=read_score))
    _check_no_lone_surrogate(root)
    if not (model_node := root.child("model")):
        raise root.error("has no model")
    with root.all_read("padding", "truncation", "decoder", "post_processor"):
        root.get("version", ("1.0", "2.0"), "1.0")
        normalizers, pre_tokenizers = read_normalizers(root), read_pre_tokenizers(root, corrected)
        # Version 2.0 says in the model that it works on bytes.
        if model_node.fields.get("byte_level") is True and ByteLevel() not in pre_tokenizers:
            pre_tokenizers += (ByteLevel(),)
        on_bytes = ByteLevel() in pre_tokenizers
        model = read_model(model_node, on_bytes)
        check_digits_after_byte_level(root, model.vocab)
        hidden = hidden_entries(model_node, model)
        tokens = _added_tokens(root, normalizers, model.vocab, len(model.vocab) + len(hidden))
        roles, decoders = root.child("role_to_token"), read_decoders(root)
    if settings := [key for key in ("truncation", "padding") if root.fields.get(key)]:
        root.ignores(
            f"a setting for {' and '.join(settings)}",
            "a text gets all of its ids, and no others",
        )
    ids = {token.piece: token.id for token in tokens if token.id is not None}
    special = {token.piece: ids[token.piece] for token in tokens if token.special}
    eos = (roles and roles.get("eos_token", str, None)) or _configured_eos(files)
    eos_id = None if eos is None else ids.get(eos, model.vocab.get(eos))
    # Of two tokens that normalize alike, the one with the lower id is found.
    tokens.sort(key=lambda token: -ids[token.piece])
    return Pipeline(
        added_tokens=AddedTokens(tuple(t for t in tokens if t.normalized is None)),
        normalizers=normalizers,
        normalized_tokens=AddedTokens(tuple(t for t in tokens if t.normalized is not None)),
        pre_tokenizers=pre_tokenizers,
        model=model,
        template=read_template(root, model.vocab, ids),
        decoders=FROM_BYTES if on_bytes else decoders,  # whatever the file says
        printed=_printed({ids[t.piece]: t for t in tokens}, model.vocab, on_bytes),
        reserved=hidden,
        special_tokens=special,
        eos_id=usual_eos_id(special) if eos_id is None else eos_id,
    )


def _check_no_lone_surrogate(root: Node) -> None:
    if ESCAPED_SURROGATE.search(root.file.data):
        try:
            json.dumps(root.fields, ensure_ascii=False, default=list).encode()
        except UnicodeEncodeError:
            raise root.error("has a lone surrogate in a string") from None


def _added_tokens(
    root: Node, normalizers: Iterable[Normalizer], vocab: Mapping[str, int], first_new_id: int
) -> list[AddedToken]:
    """The ids that the file states do not count: new tokens are numbered as they come."""
    tokens: dict[str, AddedToken] = {}
    for node in root.children("added_tokens"):
        with node.all_read("id", "control"):
            piece, is_normalized = node.get("content", str), node.get("normalized", bool)
            flags = {k: node.get(k, bool) for k in ("special", "single_word", "lstrip", "rstrip")}
        if piece:
            normalized = normalize(piece, normalizers) if is_normalized else None
            tokens[piece] = AddedToken(piece, vocab.get(piece), normalized=normalized, **flags)
    new = dict(enumerate((piece for piece in tokens if piece not in vocab), first_new_id))
    tokens |= {piece: tokens[piece]._replace(id=id_) for id_, piece in new.items()}
    return list(tokens.values())


def _printed(
    tokens: Mapping[int, AddedToken], vocab: Mapping[str, int], on_bytes: bool
) -> Mapping[int, Fragment]:
    if not on_bytes:
        return {id_: token.text for id_, token in tokens.items()}
    by_hand = {vocab[piece]: mixed_bytes(piece) for piece in not_in_alphabet(vocab)}
    new_ids = set(tokens).difference(vocab.values())
    return by_hand | {id_: tokens[id_].text.encode() for id_ in new_ids}


def _configured_eos(files: Files) -> str | None:
    token = files[SETTINGS].json_object().get("eos_token") if SETTINGS in files else None
    content = token.get("content") if isinstance(token, dict) else token
    return content if isinstance(content, str) else None
