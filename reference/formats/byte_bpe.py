"""The kind `byte-bpe`: vocab.json with merges.txt, encoded as ByteBPEProcessor does."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from ..algorithms.merge import Pair
from ..patterns import Pattern
from ..pipeline import AddedTokens, Pipeline
from ..pipeline.decoders import FromByteLevel, Utf8
from ..pipeline.models import BpeModel
from ..pipeline.pre_tokenizers import ByteLevel, Split, patterns
from .model_file import Files
from .vocab_merges import check_id_range, read_merges, read_vocab, warn_if_short

USUAL_EOS = ("<|endoftext|>", "<|end_of_text|>", "</s>", "<eos>")


def read(files: Files, corrected: bool) -> Pipeline:
    vocab = read_vocab(files["vocab.json"])
    check_id_range(files["vocab.json"], vocab)
    merges = read_merges(files["merges.txt"], vocab, needs_header=False)
    warn_if_short(files["merges.txt"], merges, vocab)
    made = {left + right for left, right in merges if left[0] == "<"}
    bracketed = filter(re.compile("<.+>").fullmatch, vocab)
    special = {piece: vocab[piece] for piece in bracketed if piece not in made}
    return replace(
        byte_bpe(vocab, rank_merges(merges, corrected=corrected)),
        added_tokens=AddedTokens.special(special),
        special_tokens=special,
        eos_id=usual_eos_id(special),
    )


def byte_bpe(
    vocab: Mapping[str, int],
    ranks: Mapping[Pair, int],
    *,
    pattern: Pattern = patterns.BYTE_BPE,
    encoding: Literal["utf-8", "latin-1"] = "utf-8",
    whole_words: Collection[str] = (),
) -> Pipeline:
    """Return byte-level BPE as GPT-2's own code has it, which both byte-level sources follow."""
    return Pipeline(
        pre_tokenizers=(Split(pattern), ByteLevel(encoding)),
        model=BpeModel(vocab, ranks, in_rounds=True, looks_up_last=True, whole_words=whole_words),
        decoders=(FromByteLevel(), Utf8("each character")),
        # Latin-1 lets a lone surrogate in, to refuse it like any other character above U+00FF.
        takes_surrogates=encoding == "latin-1",
    )


def usual_eos_id(special: Mapping[str, int]) -> int | None:
    return next((special[piece] for piece in USUAL_EOS if piece in special), None)


def rank_merges(merges: Sequence[Pair], *, corrected: bool) -> dict[Pair, int]:
    """Give each merge its rank. A merge that is listed twice has its last one.

    The source takes the number of distinct merges to mean "no merge", so each duplicate pushes one
    more merge at the end of the list out of reach.

    >>> rank_merges([("a", "b"), ("a", "b"), ("c", "d")], corrected=False)
    {('a', 'b'): 1}
    """
    ranks = dict(zip(merges, range(len(merges)), strict=True))
    if corrected or len(ranks) == len(merges):
        return ranks
    return {pair: rank for pair, rank in ranks.items() if rank < len(ranks)}
