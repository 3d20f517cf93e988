"""Stages that the format lacks, as others which it has and which give the same ids."""

import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from itertools import count

import regex

from ....algorithms.added_tokens import AddedToken
from ....algorithms.byte_alphabet import ALPHABET, USED_BY_UTF8, mixed_bytes, not_in_alphabet, spell
from ....algorithms.merge import Pair
from ....patterns import Pattern
from ....pipeline import Pipeline, Segment
from ....pipeline.models import BpeModel, Model, RankedBpeModel
from ....pipeline.pre_tokenizers import ByteLevel, Split, patterns, pre_tokenize
from ...folder.tokens import added_tokens_of
from .older_stages import with_newer_stages


def in_the_formats_terms(pipeline: Pipeline) -> Pipeline:
    """Whatever has no equivalent stays as it is."""
    pipeline = with_newer_stages(pipeline)
    stages = (
        Split(_with_classes_written_out(patterns.BYTE_BPE)) if s == Split(patterns.BYTE_BPE) else s
        for s in pipeline.pre_tokenizers
    )
    on_bytes = ByteLevel() in pipeline.pre_tokenizers
    model = _as_plain_bpe(pipeline.model) if on_bytes else pipeline.model
    return _with_ids_kept(replace(pipeline, pre_tokenizers=tuple(stages), model=model))


def every_merge(order: Mapping[str, float]) -> dict[Pair, int]:
    """Rank every way to make a piece from two others, those of the lowest piece in `order` first.

    >>> every_merge({"a": 0, "b": 1, "ab": 3, "ba": 2, "aba": 4})
    {('b', 'a'): 0, ('a', 'b'): 1, ('ab', 'a'): 2, ('a', 'ba'): 3}
    """
    pairs = (
        (piece[:at], piece[at:])
        for piece in sorted(order, key=order.__getitem__)
        for at in range(len(piece) - 1, 0, -1)
        if piece[:at] in order and piece[at:] in order
    )
    return dict(zip(pairs, count()))


def _as_plain_bpe(model: Model) -> Model:
    if isinstance(model, RankedBpeModel):
        # The order among one piece's merges decides nothing. Wherever two neighbours spell it,
        # they came about as they would in that piece alone, and so are always the same two.
        return BpeModel(model.vocab, every_merge(model.vocab), whole_words=model.vocab)
    if not (isinstance(model, BpeModel) and (model.in_rounds or model.looks_up_last)):
        return model
    pairs = sorted(model.ranks, key=model.ranks.__getitem__)
    made_at = {"".join(pair): model.ranks[pair] for pair in pairs}  # the last, if there are two
    # If no merge makes a part of an earlier one, a round is just that merge, again and again.
    in_order = all(made_at.get(p, -1) < rank for pair, rank in model.ranks.items() for p in pair)
    # If every piece has an id of its own, it does not matter when pieces are looked up.
    known = model.vocab.keys() >= {*USED_BY_UTF8, *made_at}
    known &= len(set(model.vocab.values())) == len(model.vocab)
    plain = replace(model, in_rounds=False, looks_up_last=False)
    return plain if known and (in_order or not model.in_rounds) else model


@cache
def _with_classes_written_out(pattern: Pattern) -> Pattern:
    """The installed `regex` may know another version of Unicode than the file's reader does."""
    characters = "".join(map(chr, range(sys.maxunicode + 1)))

    def members(class_: re.Match[str]) -> str:
        if class_[0] == r"\S":
            return "[^" + _members(r"\s", characters).removeprefix("[")
        return _members(class_[0], characters)

    return Pattern(re.sub(r"\\p\{\w+\}|\\[sS]", members, pattern.source), "oniguruma")


def _members(class_: str, characters: str) -> str:
    """No class has a character that needs an escape, and with escapes the pattern is too long."""
    runs = regex.findall(f"{class_}+", characters)
    return "[" + "".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else run for run in runs) + "]"


def _with_ids_kept(pipeline: Pipeline) -> Pipeline:
    """The file numbers added tokens with no gaps, unless they are in the model's vocabulary.

    BPE can have them there, as long as no word can become one of them.
    """
    model = pipeline.model
    new = [token for token in added_tokens_of(pipeline).values() if token.piece not in model.vocab]
    ids = {token.piece: token.id for token in new if token.id is not None}
    has_gaps = set(ids.values()) != set(range(len(model.vocab), len(model.vocab) + len(ids)))
    if not (has_gaps and isinstance(model, BpeModel)) or model.prefix or model.suffix:
        return pipeline
    if any(_may_be_symbol(token, pipeline) for token in new):
        return pipeline
    if model.whole_words and any(_may_be_word(token, pipeline) for token in new):
        return pipeline
    vocab = {**model.vocab, **ids}
    if model.whole_words is not model.vocab:
        return replace(pipeline, model=replace(model, vocab=vocab))
    # The reader also knows a whole word such as `New York` by the spelling of its bytes.
    as_text = not_in_alphabet(ids) if ByteLevel() in pipeline.pre_tokenizers else ()
    aliases = {**model.aliases, **{spell(mixed_bytes(piece)): piece for piece in as_text}}
    return replace(pipeline, model=replace(model, vocab=vocab, whole_words=vocab, aliases=aliases))


def _may_be_symbol(token: AddedToken, pipeline: Pipeline) -> bool:
    """Whether merging could start from it. After ByteLevel, only a byte's character can."""
    on_bytes = ByteLevel() in pipeline.pre_tokenizers
    return len(token.piece) == 1 and (token.piece in ALPHABET or not on_bytes)


def _may_be_word(token: AddedToken, pipeline: Pipeline) -> bool:
    text = token.piece
    if ByteLevel() in pipeline.pre_tokenizers:
        text = mixed_bytes(text).decode(errors="replace")
    is_always_taken_out = (
        text == token.text
        and not (token.special or token.single_word)
        and (token.normalized is not None or not pipeline.normalizers)
    )
    words = list(pre_tokenize([Segment.of(text)], pipeline.pre_tokenizers))
    return len(words) == 1 and not is_always_taken_out
