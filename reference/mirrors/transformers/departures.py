"""Undoing what a class of transformers changes in a tokenizer.json without being asked to.

Many classes take only the vocabulary from that file, and build the other components from their
settings. A model whose file has more, such as SmolLM2 with its `Digits`, then gets other ids.
"""

import inspect
from collections.abc import Callable, Collection, Iterator
from typing import Any

import tokenizers
from transformers import TokenizersBackend

from ...formats.model_file import ModelFile
from .accelerated import MODEL_OPTIONS
from .description import node_of

Components = list[dict[str, Any]]


def _has(*types: str) -> Callable[[Components], object]:
    return lambda components: any(each["type"] in types for each in components)


def _option(name: str) -> Callable[[Components], object]:
    return lambda components: any(each.get(name) for each in components)


def _prefix(components: Components) -> object:
    """Return which segments of a text get a space before them."""
    schemes = {each.get("prepend_scheme", "never") for each in components} - {"never"}
    if _has("Prepend")(components) or _option("add_prefix_space")(components):
        schemes.add("always")
    return min(schemes, default=None)


def _lowercases(components: Components) -> object:
    return _has("Lowercase")(components) or _option("lowercase")(components)


def _strips_accents(components: Components) -> object:
    chosen = (each for each in components if "strip_accents" in each)
    by_bert = (c["lowercase"] if c["strip_accents"] is None else c["strip_accents"] for c in chosen)
    return _has("StripAccents")(components) or any(by_bert)


DECIDES: dict[str, Callable[[Components], object]] = {
    "add_prefix_space": lambda components: _prefix(components) is not None,
    "legacy": _prefix,
    "prepend_scheme": _prefix,
    "do_lower_case": _lowercases,
    "strip_accents": _strips_accents,
    "keep_accents": _strips_accents,
    "tokenize_chinese_chars": _option("handle_chinese_chars"),
    "clean_text": _option("clean_text"),
    "split_by_punct": _has("Punctuation"),
}
"""For each setting, what it decides about the normalizers and the pre-tokenizers."""
DECIDE_NOTHING_THERE = ("language", "task", "predict_timestamps", "src_lang", "tgt_lang", "errors")


def keep_file_ids(tokenizer: Any, file: ModelFile, keywords: Collection[str], config: Any) -> None:
    """Put the file's components back, unless a keyword or the config asks for the class's."""
    backend, settings = tokenizer.backend_tokenizer, tokenizer.init_kwargs
    if type(tokenizer) is TokenizersBackend or "__init__" not in vars(type(tokenizer)):
        return  # it has read the file as it is
    of_file = tokenizers.Tokenizer.from_str(file.text())
    ours, theirs = list(_components(of_file)), list(_components(backend))
    given = {*keywords, *(name for name, value in config.items() if value is not None)}
    is_asked = any(DECIDES[name](ours) != DECIDES[name](theirs) for name in given & DECIDES.keys())
    unknown = _parameters(type(tokenizer)).intersection(keywords) - DECIDES.keys()
    is_asked |= any(not _is_about_tokens(name) for name in unknown)
    if not (is_asked or settings.get("fix_mistral_regex")):
        backend.normalizer, backend.pre_tokenizer = of_file.normalizer, of_file.pre_tokenizer
    if _differ_only_in_algorithm(of_file, backend):
        backend.model = of_file.model


def _parameters(kind: type) -> set[str]:
    return set(inspect.signature(kind).parameters)


def _is_about_tokens(name: str) -> bool:
    return "token" in name or name in DECIDE_NOTHING_THERE


def _components(backend: Any) -> Iterator[dict[str, Any]]:
    root = node_of(normalizer=backend.normalizer, pre_tokenizer=backend.pre_tokenizer)
    for keys in ("normalizer", "normalizers"), ("pre_tokenizer", "pretokenizers"):
        yield from (node.fields for node in root.members(*keys))


def _differ_only_in_algorithm(one: Any, two: Any) -> bool:
    """A class that has changed the vocabulary or the unknown piece has been asked to."""
    name = type(one.model).__name__
    if type(one.model) is type(two.model):
        # A unigram model has no options to read, but the class rounds its scores in another way.
        options = MODEL_OPTIONS.get(name, ())
        differ = [o for o in options if getattr(one.model, o) != getattr(two.model, o)]
        if (options and not differ) or (name != "BPE" and "unk_token" in differ):
            return False
    return bool(one.get_vocab(False) == two.get_vocab(False))
