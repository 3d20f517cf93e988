"""The file's `pre_tokenizer`, in which Metaspace and ByteLevel each stand for several stages."""

import re

from ....patterns import Pattern
from ....pipeline.normalizers import MarkWhitespace, Prepend, Replace, Strip
from ....pipeline.pre_tokenizers import (
    ByteLevel,
    EachWord,
    FixedLength,
    PreTokenizer,
    Split,
    UnicodeScripts,
    patterns,
    split,
)
from ..misread_patterns import TAKEN_FOR_CL100K
from ..pre_tokenizers import PREFIX_SPACE, Stages, older_punctuation_written_out
from .components import InexpressibleError, Json, Written, as_one, byte_level, component, in_turn

GPT2 = (Split(patterns.GPT2),)
IN_ONIGURUMA = {patterns.TIKTOKEN_CL100K: patterns.by_letters("{1,3}", whole_at_end=True)}
"""Oniguruma reads `{1,3}+` and `$` in other ways than tiktoken does."""


def write_pre_tokenizer(stages: Stages) -> Json | None:
    stages = tuple(GPT2[0] if s == Split(patterns.TIKTOKEN_R50K) else s for s in stages)
    if stages[-1:] != (ByteLevel(),):
        return as_one(in_turn(stages, _pre_tokenizer), "pretokenizers")
    # Our ByteLevel is always last. The file's may have to stand earlier, with splits after it.
    others = stages[:-1]
    if adds_space := PREFIX_SPACE[0] in others:  # only ByteLevel can, so it must stand there
        at = others.index(PREFIX_SPACE[0])
        before, after = others[:at], others[at + 1 :]
    else:
        at = next((at for at, stage in enumerate(others) if _follows_bytes(stage)), len(others))
        at -= others[:at][-1:] == GPT2  # which ByteLevel can do itself
        before, after = others[:at], others[at:]
    splits = after[:1] == GPT2
    spelling = byte_level(add_prefix_space=adds_space, splits=splits)
    last = map(_after_byte_level, after[splits:])
    return as_one([*in_turn(before, _pre_tokenizer), spelling, *last], "pretokenizers")


def _follows_bytes(stage: PreTokenizer) -> bool:
    return isinstance(stage, Split) and stage.follows_bytes


def _after_byte_level(stage: PreTokenizer) -> Json:
    if _follows_bytes(stage):
        return component("Digits", individual_digits=stage == Split(Pattern("[0-9]"), "Isolated"))
    return _single(stage)


def _pre_tokenizer(stages: Stages) -> Written:
    if stages[:2] == split.BERT:
        return [component("BertPreTokenizer")], 2
    match stages:
        case EachWord(Strip(True, True)), EachWord(MarkWhitespace(mark)), *rest:
            metaspace, taken = _metaspace(mark, tuple(rest))
            return [component("WhitespaceSplit"), metaspace], 2 + taken
        case EachWord(Replace(" ", mark)), *rest:
            metaspace, taken = _metaspace(mark, tuple(rest))
            return [metaspace], 1 + taken
    return [_single(stages[0])], 1


def _metaspace(mark: str, rest: Stages) -> tuple[Json, int]:
    """Return it, and how many of the stages after the marking it takes in."""
    scheme = "never"
    match rest:
        case EachWord(Prepend(prefix, True), only_first), *_ if prefix == mark:
            scheme = "first" if only_first else "always"
    prepends = scheme != "never"
    splits = rest[prepends:][:1] == (Split.before(mark),)
    options = {"replacement": mark, "prepend_scheme": scheme, "split": splits}
    return component("Metaspace", **options), prepends + splits


def _single(stage: PreTokenizer) -> Json:
    match stage:
        case split.WHITESPACE:
            return component("WhitespaceSplit")
        case split.WORDS_AND_SYMBOLS:
            return component("Whitespace")
        case Split(_, behavior) if stage == split.digits(each=behavior == "Isolated"):
            return component("Digits", individual_digits=behavior == "Isolated")
        case Split(_, behavior) if stage == split.punctuation(behavior):
            return component("Punctuation", behavior=behavior)
        case Split(pattern, behavior, invert):
            return component("Split", pattern=_pattern(pattern), behavior=behavior, invert=invert)
        case UnicodeScripts():
            return component("UnicodeScripts")
        case FixedLength(length):
            return component("FixedLength", length=length)
    raise InexpressibleError(stage)


def _pattern(pattern: Pattern) -> Json:
    if pattern == Pattern.literal(text := re.sub(r"\\(.)", r"\1", pattern.source)):
        return {"String": text}
    if pattern == split.OLDER_PUNCTUATION.pattern:
        return {"Regex": older_punctuation_written_out()}
    source = IN_ONIGURUMA.get(pattern, pattern).source
    is_misread = source in TAKEN_FOR_CL100K or source == patterns.DEEPSEEK[2]
    return {"Regex": f"(?:{source})" if is_misread else source}  # which 1.0 does not recognize
