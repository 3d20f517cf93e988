"""The fields of a `tm_hf_model` for all that comes before the words: csrc/hf.h."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

import regex

from ....reference.algorithms import bert_text, delimit, split
from ....reference.algorithms.flagged_tokens import FlaggedTokens
from ....reference.algorithms.precompiled import Precompiled
from ....reference.algorithms.rewrite import (
    EachOf,
    Lowercase,
    MarkWhitespace,
    Prepend,
    Replace,
    ReplacePattern,
    Step,
    Strip,
    UnicodeForm,
)
from ....reference.engines.hf import HfModel
from ....reference.engines.hf_words import WordPieces
from ...core import ffi, lib, uint32s
from ...segmenter import utf8_strings
from ...unicode_classes import class_table
from ..sentencepiece import character_map_fields
from . import tables

Fields = dict[str, Any]

BERT_NORMALIZERS = [tuple(bert_text.bert_steps(*on)) for on in product((False, True), repeat=4)]
# The digits that a word may have, and whether it takes a contraction.
PATTERNS: dict[tuple[delimit.Split, ...], tuple[int, int, bool]] = {
    (delimit.GPT2,): (lib.TM_SPLIT_AS_GPT2, 0, True),
    (delimit.EACH_DIGIT, delimit.GPT2): (lib.TM_SPLIT_AS_GPT2, 1, True),
    (delimit.DIGIT_RUNS, delimit.GPT2): (lib.TM_SPLIT_AS_GPT2, 2**32 - 1, True),
    (delimit.CL100K,): (lib.TM_SPLIT_AS_CL100K, 3, True),
    (delimit.QWEN2,): (lib.TM_SPLIT_AS_CL100K, 1, True),
    (delimit.O200K,): (lib.TM_SPLIT_AS_O200K, 3, True),
    (delimit.TEKKEN,): (lib.TM_SPLIT_AS_O200K, 1, False),
}


class NeedsRegexError(Exception):
    """The model has a regular expression that C has no code for."""


def stage_fields(model: HfModel, number_of: Callable[[str], int]) -> Fields:
    late = model.normalizers if _normalizes_words(model) else ()
    # The classes do the work of these two steps.
    done = bert_text.PLAIN_SPACES, bert_text.SET_CHINESE_APART
    return {
        "split": _split(model, late),
        "normalizers": _steps(() if late else model.normalizers),
        "word_normalizers": _steps(step for step in late if step not in done),
        "first_markers": _steps(model.first_markers),
        "later_markers": _steps(model.later_markers),
        "raw_tokens": _tokens(model.raw_tokens, number_of),
        "normalized_tokens": _tokens(model.normalized_tokens, number_of),
    }


def _normalizes_words(model: HfModel) -> bool:
    """Whether the cache can take words as they are written, so that few need to be normalized."""
    sees_normalized_text = model.normalized_tokens.by_text or model.first_markers
    is_bert = model.splits == delimit.BERT and model.normalizers in BERT_NORMALIZERS
    return is_bert and not sees_normalized_text


def _split(model: HfModel, late: Sequence[Step]) -> Fields:
    if model.splits in PATTERNS:
        kind, digits, contractions = PATTERNS[model.splits]
        is_gpt2 = kind == lib.TM_SPLIT_AS_GPT2
        classes = class_table(split.GPT2) if is_gpt2 else tables.pattern_classes()
        return {"kind": kind, "classes": classes, "digits": digits, "contractions": contractions}
    if model.splits == delimit.BERT and isinstance(model.words, WordPieces):
        waiting = bert_text.DROP_CONTROLS in late, bert_text.SET_CHINESE_APART in late
        return {"kind": lib.TM_SPLIT_AS_BERT, "classes": tables.bert_classes(*waiting)}
    match model.splits:
        case ():
            return {"kind": lib.TM_SPLIT_NOT}
        case (delimit.Split(pattern, "MergedWithNext", False),):
            if pattern and pattern == regex.escape(mark := pattern[-1]):
                return {"kind": lib.TM_SPLIT_BEFORE_MARK, "mark": text_fields(mark)}
    raise NeedsRegexError


def _steps(steps: Iterable[Step]) -> Fields:
    items = [fields for step in steps for fields in _step(step)]
    # cffi keeps nothing alive that an array points to, so the fields go along with it.
    return {"items": ffi.gc(ffi.new("tm_step[]", items), lambda _: items), "count": len(items)}


def _step(step: Step) -> list[Fields]:
    match step:
        case Replace(old, new):
            return [_writing(lib.TM_REPLACE, new) | {"old_text": text_fields(old)}]
        case ReplacePattern(pattern, new) if pattern.pattern == " {2,}":
            return [_writing(lib.TM_REPLACE_SPACES, new)]
        case MarkWhitespace(mark):
            return [_writing(lib.TM_MARK_WHITESPACE, mark)]
        case Prepend(prefix, unless_there):
            return [
                _writing(lib.TM_PREPEND_UNLESS_THERE if unless_there else lib.TM_PREPEND, prefix)
            ]
        case Strip(left, right):
            return [{"kind": lib.TM_STRIP_LEFT}] * left + [{"kind": lib.TM_STRIP_RIGHT}] * right
        case EachOf():
            return [{"kind": lib.TM_MAP, **tables.each_of_fields(step)}]
        case Lowercase():
            return [{"kind": lib.TM_MAP, **tables.lowercase_fields()}]
        case UnicodeForm():
            return [{"kind": lib.TM_UNICODE_FORM, **tables.form_fields(step)}]
        case Precompiled(rules):
            fields = {"rules": character_map_fields(rules), "classes": tables.grapheme_classes()}
            return [{"kind": lib.TM_PRECOMPILED, **fields}]
    raise NeedsRegexError


def _writing(kind: int, new: str) -> Fields:
    return {"kind": kind, "new_text": text_fields(new)}


def text_fields(text: str) -> Fields:
    data = text.encode()
    return {"bytes": ffi.from_buffer("uint8_t[]", data), "length": len(data)}


def _tokens(found: FlaggedTokens, number_of: Callable[[str], int]) -> Fields:
    tokens = found.by_text.values()
    flags = bytes(
        token.special * lib.TM_SPECIAL
        | token.single_word * lib.TM_SINGLE_WORD
        | token.lstrip * lib.TM_LSTRIP
        | token.rstrip * lib.TM_RSTRIP
        for token in tokens
    )
    needs_words = any(token.single_word for token in tokens)
    return {
        "texts": utf8_strings(found.by_text),
        "pieces": uint32s(number_of(token.piece) for token in tokens),
        "flags": ffi.from_buffer("uint8_t[]", flags),
        "word_characters": tables.word_characters() if needs_words else ffi.NULL,
    }
