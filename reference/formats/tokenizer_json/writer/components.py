"""The file's `normalizer`, `decoder` and `post_processor`, and what all components share."""

import base64
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, TypeVar

from ....patterns import Pattern
from ....pipeline import Entry, Template, decoders, normalizers
from ....pipeline.template import Slot
from ..decoders import FROM_BYTES
from ..template import PLAIN

Json = dict[str, Any]
Written = tuple[list[Json], int]
"""Components, and how many stages they stand for."""
Stage = TypeVar("Stage")

BERT_OPTIONS = "clean_text", "handle_chinese_chars", "strip_accents", "lowercase"


class InexpressibleError(ValueError):
    """It is given a stage, or words for what the format lacks."""

    def __str__(self) -> str:
        what = self.args[0]
        name = what if isinstance(what, str) else f"the stage {type(what).__name__}"
        return f"a tokenizer.json cannot express {name}"


def component(type_: str, /, **fields: Any) -> Json:
    return {"type": type_, **fields}


def byte_level(*, add_prefix_space: bool = False, splits: bool = False) -> Json:
    options = {"add_prefix_space": add_prefix_space, "trim_offsets": False, "use_regex": splits}
    return component("ByteLevel", **options)


def in_turn(stages: Sequence[Stage], write: Callable[[tuple[Stage, ...]], Written]) -> list[Json]:
    """`write` is given the stages that are left, and writes the first one or more."""
    components, rest = [], tuple(stages)
    while rest:
        new, taken = write(rest)
        components += new
        rest = rest[taken:]
    return components


def as_one(components: list[Json], key: str) -> Json | None:
    if len(components) > 1:
        return component("Sequence", **{key: components})
    return components[0] if components else None


def write_normalizer(stages: Sequence[normalizers.Normalizer]) -> Json | None:
    return as_one(in_turn(stages, _normalizer), "normalizers")


def _normalizer(stages: tuple[normalizers.Normalizer, ...]) -> Written:
    for options in product((True, False), repeat=4):  # so that the most stages are tried first
        bert = tuple(normalizers.bert_normalizers(*options))
        if any(options[:3]) and stages[: len(bert)] == bert:
            fields = dict(zip(BERT_OPTIONS, options, strict=True))
            return [component("BertNormalizer", **fields)], len(bert)
    if stages[:2] == normalizers.NMT:
        return [component("Nmt")], 2
    return [_single_normalizer(stages[0])], 1


def _single_normalizer(stage: normalizers.Normalizer) -> Json:
    match stage:
        case normalizers.UnicodeForm(name):
            return component(name)
        case normalizers.Lowercase():
            return component("Lowercase")
        case normalizers.STRIP_ACCENTS:
            return component("StripAccents")
        case normalizers.SpellBytes():
            return component("ByteLevel")
        case normalizers.Prepend(prefix, False):
            return component("Prepend", prepend=prefix)
        case normalizers.Strip(left, right):
            return component("Strip", strip_left=left, strip_right=right)
        case normalizers.Replace(old, new):
            return component("Replace", pattern={"String": old}, content=new)
        case normalizers.ReplacePattern(Pattern(source), new):
            return component("Replace", pattern={"Regex": source}, content=new)
        case normalizers.Precompiled(rules):
            packed = base64.b64encode(rules.packed).decode()
            return component("Precompiled", precompiled_charsmap=packed)
    raise InexpressibleError(stage)


def write_decoder(stages: tuple[decoders.Decoder, ...]) -> Json | None:
    if stages == (decoders.JoinWithSpaces(),):
        return None
    return as_one(in_turn(stages, _decoder), "decoders") or component("Fuse")


def _decoder(stages: tuple[decoders.Decoder, ...]) -> Written:
    if stages[:2] == FROM_BYTES:
        return [byte_level()], 2
    match stages:
        case decoders.ByteFallback(), decoders.Utf8("whole run"), *_:
            return [component("ByteFallback")], 2
        case decoders.StripStart(first, start), decoders.StripEnd(last, stop), *_ if first == last:
            return [component("Fuse"), _strip(first, start, stop)], 2
        case decoders.StripStart(character, start), *_:
            return [component("Fuse"), _strip(character, start, 0)], 1
    return [_single_decoder(stages[0])], 1


def _single_decoder(stage: decoders.Decoder) -> Json:
    match stage:
        case decoders.EndOfWord(suffix):
            return component("BPEDecoder", suffix=suffix)
        case decoders.Ctc(blank, mark, cleanup):
            return component("CTC", pad_token=blank, word_delimiter_token=mark, cleanup=cleanup)
        case decoders.Fuse():
            return component("Fuse")
        case decoders.Metaspace(mark, drops):
            scheme = "always" if drops else "never"
            return component("Metaspace", replacement=mark, prepend_scheme=scheme, split=True)
        case decoders.NormalizeEach(normalizers.Replace() | normalizers.ReplacePattern() as each):
            return _single_normalizer(each)
        case decoders.StripEach(character, start, stop):
            return _strip(character, start, stop)
        case decoders.JoinWordPieces(prefix, cleanup):
            return component("WordPiece", prefix=prefix, cleanup=cleanup)
    raise InexpressibleError(stage)


def _strip(character: str, start: int, stop: int) -> Json:
    return component("Strip", content=character, start=start, stop=stop)


def write_template(template: Template) -> Json | None:
    trimming = {
        "add_prefix_space": template.add_prefix_space,
        "trim_offsets": template.trim_offsets,
    }
    # Written out, this one would give a pair's later windows a type that RoBERTa does not have.
    if tokens := _tokens_of_roberta(template):
        return component("RobertaProcessing", **tokens, **trimming)
    components = [component("ByteLevel", **trimming, use_regex=True)] * template.trim_offsets
    single, pair = template.single, template.for_pair
    if (single, pair) != (PLAIN.single, PLAIN.pair):
        entries = (content for content, _ in (*single, *pair) if isinstance(content, Entry))
        tokens = {_name(e): {"id": _name(e), "ids": [e.id], "tokens": [e.piece]} for e in entries}
        slots = {"single": list(map(_slot, single)), "pair": list(map(_slot, pair))}
        components.append(component("TemplateProcessing", **slots, special_tokens=tokens))
    return as_one(components, "processors")


def _tokens_of_roberta(template: Template) -> Json | None:
    """Return None unless it is `<s> A </s> </s> B </s>`, with no type ids."""
    match template:
        case Template(before=[cls], after=[sep], type_ids=()):
            if template.pair == (*template.single, Slot(sep), Slot("B"), Slot(sep)):
                return {"cls": list(cls), "sep": list(sep)}
    return None


def _slot(slot: Slot) -> Json:
    if isinstance(slot.content, Entry):
        return {"SpecialToken": {"id": _name(slot.content), "type_id": slot.type_id}}
    return {"Sequence": {"id": slot.content, "type_id": slot.type_id}}


def _name(entry: Entry) -> str:
    return entry.piece or f"<id {entry.id}>"
