"""The `model` of the file: its vocabulary, and the algorithm that covers a word."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, repeat
from operator import concat, contains
from typing import Any

from ...engines.hf_words import Bpe, Merges, Unigrams, WordModel, WordPieces
from ...engines.sentencepiece import BYTE_PIECES
from ..vocab_merges import check_id_range
from .node import Node


def read_model(node: Node, byte_level: bool) -> WordModel:
    with node.all_read():
        kind = node.get("type", str, None) or _guessed_type(node.fields)
        if kind == "BPE":
            return _bpe(node, node.get("byte_level", bool, False) or byte_level)
        if kind not in ("WordPiece", "Unigram"):
            raise node.unsupported(f"the type {kind!r:.40}")
        if byte_level:
            raise node.unsupported(f"{kind} after ByteLevel")
        return _wordpiece(node) if kind == "WordPiece" else _unigram(node)


def _guessed_type(fields: Mapping[str, Any]) -> str:
    """Early files, such as GPT-2's and BERT's, do not say."""
    if "merges" in fields:
        return "BPE"
    if "continuing_subword_prefix" in fields:
        return "WordPiece"
    return "Unigram" if isinstance(fields.get("vocab"), list) else "WordLevel"


def _vocab(node: Node) -> dict[str, int]:
    vocab: dict[str, int] = node.get("vocab", dict)
    if set(map(type, vocab.values())) - {int}:
        piece = next(piece for piece in vocab if type(vocab[piece]) is not int)
        raise node.error(f"maps {piece!r:.40} to {vocab[piece]!r:.40}, not to an id")
    if not vocab:
        raise node.error("has an empty vocabulary")
    check_id_range(node.file, vocab)
    if len(set(vocab.values())) < len(vocab):
        raise node.unsupported("two pieces with one id")
    return vocab


def _unknown(node: Node, vocab: Mapping[str, int], piece: str) -> str:
    if piece not in vocab:
        raise node.error(f"has the unk_token {piece!r:.40}, which is not in its vocabulary")
    return piece


def _bpe(node: Node, byte_level: bool) -> Bpe:
    node.get("dropout", (0,), 0)
    node.get("continuing_subword_prefix", ("",), "")
    node.get("end_of_word_suffix", ("",), "")
    vocab, unknown = _vocab(node), node.get("unk_token", str, None)
    falls_back = node.get("byte_fallback", bool, False) and not byte_level
    bpe = Bpe(
        vocab,
        _merges(node, vocab),
        byte_level,
        byte_pieces=_byte_pieces(node, vocab) if falls_back else (),
        fuse_unknown=node.get("fuse_unk", bool, False),
        ignore_merges=node.get("ignore_merges", bool, False),
    )
    # Where it cannot come up, many files name an unknown piece that they do not have.
    if unknown is None or (byte_level and bpe.has_every_byte):
        return bpe
    id_ = vocab[_unknown(node, vocab, unknown)]
    if byte_level and (bpe.fuse_unknown or id_ in bpe.merges.lefts or id_ in bpe.merges.rights):
        raise node.unsupported("an unk_token that stands for bytes and is fused or merged")
    return replace(bpe, unknown=unknown)


def _byte_pieces(node: Node, vocab: Mapping[str, int]) -> list[str]:
    if not any(piece in vocab for piece in BYTE_PIECES):
        return []
    # An ASCII character with a piece of its own never falls back, so its byte may be missing.
    pieces = [chr(b) if b < 128 and p not in vocab else p for b, p in enumerate(BYTE_PIECES)]
    for piece, spelled in zip(pieces, BYTE_PIECES, strict=True):
        if piece not in vocab:
            raise node.error(f"has byte_fallback, but no piece {spelled}")
    return pieces


def _merges(node: Node, vocab: Mapping[str, int]) -> Merges:
    sides = _sides(node, node.get("merges", list))
    lefts, rights = sides[0::2], sides[1::2]
    results: Iterable[Any] = map(concat, lefts, rights)
    try:
        ids = [list(map(vocab.__getitem__, pieces)) for pieces in (lefts, rights, results)]
    except KeyError as error:
        raise node.error(f"has a merge with {error.args[0]!r:.40}, which is no piece") from None
    except TypeError:
        raise node.error("has a merge that is not two strings") from None
    if "" in vocab and "" in sides:
        raise node.unsupported("a merge with an empty piece")
    return Merges(*ids)


def _sides(node: Node, merges: list[Any]) -> list[str]:
    """Return each merge's left and right piece. A merge is written `"a b"` or `["a", "b"]`."""
    if set(map(type, merges)) == {str}:  # all at once, which halves the time to load
        joined = " ".join(merges)
        sides = joined.split(" ")
        each_has_two = len(sides) == 2 * len(merges) and all(map(contains, merges, repeat(" ")))
        if each_has_two and "#version" not in joined:
            return sides
    kept = (m for m in merges if not (isinstance(m, str) and m.startswith("#version")))
    pairs = [merge.split(" ") if isinstance(merge, str) else merge for merge in kept]
    for pair in pairs:
        if not (isinstance(pair, list) and len(pair) == 2):
            raise node.error(f"has a merge that is not two strings: {pair!r:.60}")
    return list(chain.from_iterable(pairs))


def _wordpiece(node: Node) -> WordPieces:
    vocab = _vocab(node)
    return WordPieces(
        vocab,
        _unknown(node, vocab, node.get("unk_token", str)),
        prefix=node.get("continuing_subword_prefix", str),
        longest_word=node.get("max_input_chars_per_word", int, math.inf),
    )


def _unigram(node: Node) -> Unigrams:
    entries = node.get("vocab", list)
    for entry in entries:
        match entry:
            case [str(), float() | int()] if abs(entry[1]) < 1e30:
                pass
            case _:
                raise node.error(f"has an entry that is not a piece and a score: {entry!r:.60}")
    vocab = {piece: id_ for id_, (piece, _) in enumerate(entries)}
    if len(vocab) < len(entries):
        raise node.unsupported("one piece with two ids")
    if (unknown_id := node.get("unk_id", int, None)) is None:
        raise node.unsupported("Unigram without an unk_id")
    if unknown_id >= len(entries):
        raise node.error(f"has the unk_id {unknown_id}, which is not in its vocabulary")
    scores = [float(score) for _, score in entries]
    return Unigrams(vocab, scores, entries[unknown_id][0], node.get("byte_fallback", bool, False))
