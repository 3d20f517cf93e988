"""The `model` of the file: its vocabulary, and the algorithm that tokenizes a word."""

import math
from collections.abc import Iterable, Mapping
from itertools import chain, repeat
from operator import concat, contains
from typing import Any

from ...algorithms.byte_alphabet import ALPHABET, mixed_bytes, not_in_alphabet, spell
from ...pipeline import Entry
from ...pipeline.models import (
    BYTE_PIECES,
    BpeModel,
    Fallback,
    MergeIds,
    Model,
    UnigramModel,
    WordPieceModel,
)
from ...pipeline.models.unigram import UNKNOWN_PENALTY
from ..vocab_merges import check_id_range
from .node import Node

BYTES_OF_UTF8 = ALPHABET[:0xC0] + ALPHABET[0xC2:0xF5]


def read_model(node: Node, byte_level: bool) -> Model:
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


def _unknown(node: Node, vocab: Mapping[str, int], piece: str) -> Entry:
    if piece not in vocab:
        raise node.error(f"has the unk_token {piece!r:.40}, which is not in its vocabulary")
    return Entry(piece, vocab[piece])


def _bpe(node: Node, byte_level: bool) -> BpeModel:
    node.get("dropout", (0,), 0)
    node.get("continuing_subword_prefix", ("",), "")
    node.get("end_of_word_suffix", ("",), "")
    vocab, unknown_piece = _vocab(node), node.get("unk_token", str, None)
    merges, fuse_unknown = _merges(node, vocab), node.get("fuse_unk", bool, False)
    falls_back = node.get("byte_fallback", bool, False) and not byte_level
    as_bytes, unknown = _byte_entries(node, vocab) if falls_back else [], None
    # Where it cannot come up, many files name an unknown piece that they do not have.
    if unknown_piece is not None and not (byte_level and vocab.keys() >= set(BYTES_OF_UTF8)):
        unknown = _unknown(node, vocab, unknown_piece)
        if byte_level and (fuse_unknown or unknown.id in [*merges.lefts, *merges.rights]):
            raise node.unsupported("an unk_token that stands for bytes and is fused or merged")
    ignores_merges = node.get("ignore_merges", bool, False)
    by_hand = not_in_alphabet(vocab) if ignores_merges and byte_level else ()
    return BpeModel(
        vocab,
        merges,
        fallback=Fallback(unknown, as_bytes),
        fuse_unknown=fuse_unknown,
        whole_words=vocab if ignores_merges else (),
        aliases={spell(mixed_bytes(piece)): piece for piece in by_hand},
    )


def _byte_entries(node: Node, vocab: Mapping[str, int]) -> list[Entry]:
    if not any(piece in vocab for piece in BYTE_PIECES):
        return []
    # An ASCII character with a piece of its own never falls back, so its byte may be missing.
    pieces = [chr(b) if b < 128 and p not in vocab else p for b, p in enumerate(BYTE_PIECES)]
    for piece, spelled in zip(pieces, BYTE_PIECES, strict=True):
        if piece not in vocab:
            raise node.error(f"has byte_fallback, but no piece {spelled}")
    return [Entry(piece, vocab[piece]) for piece in pieces]


def _merges(node: Node, vocab: Mapping[str, int]) -> MergeIds:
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
    return MergeIds(*ids)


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


def _wordpiece(node: Node) -> WordPieceModel:
    vocab = _vocab(node)
    return WordPieceModel(
        vocab,
        fallback=Fallback(_unknown(node, vocab, node.get("unk_token", str))),
        prefix=node.get("continuing_subword_prefix", str),
        longest_word=node.get("max_input_chars_per_word", int, math.inf),
    )


def _unigram(node: Node) -> UnigramModel:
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
    byte_pieces = BYTE_PIECES if node.get("byte_fallback", bool, False) else ()
    as_bytes = [Entry(piece, vocab[piece]) if piece in vocab else None for piece in byte_pieces]
    fallback = Fallback(Entry(entries[unknown_id][0], unknown_id), as_bytes)
    unknown_score = min(scores) - UNKNOWN_PENALTY
    return UnigramModel(vocab, scores, unknown_score, fuse_unknown=True, fallback=fallback)
