"""Reading a backend's description of itself into a Pipeline that does what `tokenizers` 0.23 does.

The description is the parts of a tokenizer.json, so the readers of that format do most of the work.
They follow version 1.0, and this file has where 0.23 differs. A ValueError says what we cannot run.
"""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ...algorithms.added_tokens import AddedToken
from ...algorithms.byte_alphabet import USED_BY_UTF8
from ...formats.folder.settings import FLAGS
from ...formats.model_file import ModelFile
from ...formats.tokenizer_json.decoders import read_decoders
from ...formats.tokenizer_json.models import hidden_entries, read_model
from ...formats.tokenizer_json.node import Node
from ...formats.tokenizer_json.normalizers import read_normalizers
from ...formats.tokenizer_json.patterns import read_pattern
from ...formats.tokenizer_json.pre_tokenizers import (
    check_digits_after_byte_level,
    read_pre_tokenizers,
)
from ...patterns import Pattern
from ...pipeline import AddedTokens, Entry, Pipeline
from ...pipeline.models import BYTE_PIECES, BpeModel, Model
from ...pipeline.normalizers import Normalizer, normalize
from ...pipeline.normalizers.versions import as_older
from ...pipeline.pre_tokenizers import ByteLevel, PreTokenizer, Split, split

NAME = "the backend"


class ReadModel(NamedTuple):
    model: Model
    hidden: tuple[Entry, ...]


def state_of(component: Any) -> bytes:
    """Return the JSON of a normalizer, a model or another component."""
    try:
        return b"null" if component is None else bytes(component.__getstate__())
    except Exception as error:  # the library has no class of its own for this
        raise ValueError(f"{NAME} has a component that is written in Python ({error})") from None


def node_of(**components: Any) -> Node:
    fields = {key: json.loads(state_of(component)) for key, component in components.items()}
    return Node(ModelFile(NAME, b""), "", fields)


def is_byte_level(backend: Any) -> bool:
    nodes = node_of(pre_tokenizer=backend.pre_tokenizer).members("pre_tokenizer", "pretokenizers")
    return any(node.type == "ByteLevel" for node in nodes)


def samples(model: Any) -> bool:
    """Whether a unigram model picks its pieces at random. Its description does not say."""
    return type(model).__name__ == "Unigram" and bool(getattr(model, "alpha", None))


def read_backend_model(backend: Any, file_type: type[ModelFile]) -> ReadModel:
    """`file_type` may read BPE's long lists more quickly. Scores are taken to the last bit."""
    if samples(backend.model):
        raise ValueError(f"{NAME} samples its pieces at random, since its model has an alpha")
    is_bpe = type(backend.model).__name__ == "BPE"
    file = (file_type if is_bpe else ModelFile)(NAME, b'{"model":%b}' % state_of(backend.model))
    node = Node(file, "model", file.json_object()["model"])
    on_bytes = is_bpe and is_byte_level(backend)
    model = read_model(node, on_bytes)
    hidden = hidden_entries(node, model)
    if len(model.vocab) + len(hidden) != backend.get_vocab_size(with_added_tokens=False):
        raise node.unsupported("two pieces with one id")
    if isinstance(model, BpeModel):
        _check_bpe(node, model, on_bytes)
        model = replace(model, aliases={}) if model.aliases else model
    return ReadModel(model, hidden)


def _check_bpe(node: Node, model: BpeModel, on_bytes: bool) -> None:
    """Refuse the odd forms of BPE that we cannot run as 0.23 does. No known model has one."""
    affixes = [node.fields.get(key) for key in ("continuing_subword_prefix", "end_of_word_suffix")]
    if [model.prefix, model.suffix] != [affix or "" for affix in affixes]:
        raise node.unsupported("an affix that is not spelled in bytes")
    if any(affixes) and not model.fallback.unknown:
        raise node.unsupported("an affix and no unknown piece")
    falls_back = node.fields.get("byte_fallback") and any(p in model.vocab for p in BYTE_PIECES)
    if falls_back and (any(affixes) or (on_bytes and not model.vocab.keys() >= set(USED_BY_UTF8))):
        raise node.unsupported("byte_fallback with an affix or with ByteLevel")


def special_tokens_of(backend: Any) -> set[str]:
    """Return the tokens that the backend treats as special.

    One that was added again without that flag stays special, which only decoding shows.
    """
    root = node_of(decoder=backend.decoder)
    if any(node.fields.get("stop") for node in root.members("decoder", "decoders")):
        raise root.unsupported("a decoder that strips the ends of pieces")  # and may panic here
    decode = partial(type(backend).decode, backend)
    return {
        token.content
        for id_, token in backend.get_added_tokens_decoder().items()
        if token.special or decode([id_] * 2, True) != decode([id_] * 2, False)
    }


def read_pipeline(backend: Any, read: ReadModel, special: Collection[str]) -> Pipeline:
    """It has no template. `special` has the tokens that have ever been added as special."""
    root = node_of(
        normalizer=backend.normalizer, pre_tokenizer=backend.pre_tokenizer, decoder=backend.decoder
    )
    check_digits_after_byte_level(root, read.model.vocab)
    normalizers = tuple(map(as_older, read_normalizers(root)))
    tokens = list(_added_tokens(backend, normalizers, special))
    texts = {token.id: token.text for token in tokens if token.id is not None}
    pre_tokenizers = tuple(map(_older_split, read_pre_tokenizers(root, corrected=True)))
    nodes = root.members("normalizer", "normalizers") + root.members("decoder", "decoders")
    if any(node.type == "Replace" and _matches_nothing(read_pattern(node)) for node in nodes):
        raise root.unsupported("a Replace that matches an empty text")
    if ByteLevel() in pre_tokenizers and not isinstance(read.model, BpeModel):
        raise root.unsupported("a model other than BPE after ByteLevel")
    return Pipeline(
        added_tokens=AddedTokens(tuple(t for t in tokens if t.normalized is None), older=True),
        normalizers=normalizers,
        normalized_tokens=AddedTokens(tuple(t for t in tokens if t.normalized), older=True),
        pre_tokenizers=pre_tokenizers,
        model=read.model,
        decoders=read_decoders(root),
        printed=texts,
        reserved=read.hidden,
        # Decoding knows a special token by its text, which a normalizer may have changed.
        special_tokens={str(id_): id_ for id_, text in texts.items() if text in special},
    )


def _matches_nothing(pattern: str | Pattern) -> bool:
    return not pattern if isinstance(pattern, str) else any(pattern.matches(""))


def _older_split(stage: PreTokenizer) -> PreTokenizer:
    if not isinstance(stage, Split):
        return stage
    if stage.pattern == split.PUNCTUATION.pattern:
        return replace(stage, pattern=split.OLDER_PUNCTUATION.pattern)
    if stage == split.digits(each=(each := stage.behavior == "Isolated")):
        return split.digits(each=each, version=17)
    return stage


def _added_tokens(
    backend: Any, normalizers: tuple[Normalizer, ...], special: Collection[str]
) -> Iterator[AddedToken]:
    for id_, token in backend.get_added_tokens_decoder().items():
        flags = {flag: getattr(token, flag) for flag in FLAGS}
        normalized = normalize(token.content, normalizers) if token.normalized else None
        if normalized == "":  # it is then found between any two bytes
            raise ValueError(
                f"{NAME} has the added token {token.content!r:.40}, which normalizes to nothing"
            )
        flags["special"] = token.content in special
        yield AddedToken(token.content, id_, normalized=normalized, **flags)
