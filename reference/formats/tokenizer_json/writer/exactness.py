"""A file is exact if reading it gives the pipeline that was written."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from ....algorithms.byte_alphabet import unspell
from ....patterns.equivalence import are_equivalent
from ....pipeline import Pipeline
from ....pipeline.decoders import FromByteLevel, NormalizeEach
from ....pipeline.models import BpeModel, Model, UnigramModel, WordPieceModel
from ....pipeline.normalizers import Precompiled, ReplacePattern
from ....pipeline.pre_tokenizers import Split
from ...file_names import TOKENIZER_JSON
from ...folder.tokens import added_tokens_of
from ...model_file import ModelFile
from .. import read
from .components import InexpressibleError
from .models import ANY_LENGTH


def check_read_back(ours: Pipeline, file: ModelFile) -> None:
    """The EOS is no part of the file, and is not compared."""
    try:
        back = read({TOKENIZER_JSON: file}, corrected=False)
    except ValueError as error:
        raise InexpressibleError(f"this model, since {error}") from None
    reprinted = {*ours.printed, *back.printed}
    agreements = {
        "vocabulary": ours.id_of == back.id_of and ours.piece_of == back.piece_of,
        "added tokens": _added_tokens(ours) == _added_tokens(back),
        "normalizers": _are_same(ours.normalizers, back.normalizers),
        "pre-tokenizers": _are_same(ours.pre_tokenizers, back.pre_tokenizers),
        "algorithm": _settings(ours.model) == _settings(back.model),
        "template": ours.template.single == back.template.single,
        "template for pairs": ours.template.for_pair == back.template.for_pair,
        "decoders": _are_same(ours.decoders, back.decoders),
        "text of some ids": all(_printed(ours, id_) == _printed(back, id_) for id_ in reprinted),
        "encoding of lone surrogates": not ours.takes_surrogates,
    }
    if differing := [part for part, agrees in agreements.items() if not agrees]:
        raise InexpressibleError(f"this model's {differing[0]}")


def _added_tokens(pipeline: Pipeline) -> object:
    stages = pipeline.added_tokens, pipeline.normalized_tokens
    found = [(s.by_text, s.near_misses, s.strips_afterwards, s.older) for s in stages]
    return found, added_tokens_of(pipeline), dict(pipeline.special_tokens)


def _are_same(ours: Sequence[object], back: Sequence[object]) -> bool:
    return len(ours) == len(back) and all(map(_is_same, ours, back))


def _is_same(one: object, two: object) -> bool:
    """A pattern may come back in another syntax, or spelled in another way."""
    match one, two:
        case Split() as a, Split() as b if a != b and a.pattern.program:
            if (a.pattern.program, a.behavior, a.invert) == (
                b.pattern.program,
                b.behavior,
                b.invert,
            ):
                return True
            return bool(a.automaton and b.automaton and are_equivalent(a.automaton, b.automaton))
        case ReplacePattern(pattern, new), ReplacePattern(other, other_new):
            return (pattern.program, new) == (other.program, other_new)
        case NormalizeEach(normalizer), NormalizeEach(other_normalizer):
            return _is_same(normalizer, other_normalizer)
        case Precompiled(rules), Precompiled(other_rules):
            return rules.packed == other_rules.packed
    return one == two


def _settings(model: Model) -> dict[str, Any]:
    """Return its fields, each in a form that does not depend on how it was given."""
    settings = {field.name: getattr(model, field.name) for field in fields(model)}
    settings["fallback"] = model.fallback.entries
    match model:
        case BpeModel():
            del settings["merges"]  # the reader has found each one's pieces
            settings["whole_words"] = set(model.whole_words)
        case UnigramModel():
            settings["scores"] = list(model.scores)
        case WordPieceModel():
            settings["longest_word"] = min(model.longest_word, ANY_LENGTH)
    return settings


def _printed(pipeline: Pipeline, id_: int) -> object:
    fragment = pipeline.printed.get(id_, pipeline.piece_of.get(id_))
    on_bytes = pipeline.decoders[:1] == (FromByteLevel(),)
    return unspell(fragment) if on_bytes and isinstance(fragment, str) else fragment
