"""The `model` of the file: its vocabulary, and the algorithm that tokenizes a word."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from operator import concat, contains
from typing import Any, NamedTuple

from ...algorithms.byte_alphabet import USED_BY_UTF8, mixed_bytes, not_in_alphabet, spell
from ...pipeline import Entry
from ...pipeline.models import (
    BYTE_PIECES,
    BpeModel,
    Fallback,
    MergeIds,
    Model,
    UnigramModel,
    WordLevelModel,
    WordPieceModel,
)
from ...pipeline.models.unigram import UNKNOWN_PENALTY
from ..vocab_merges import check_id_range
from .node import Node, whole


class ScoredPieces(NamedTuple):
    """A unigram model's vocabulary, by id."""

    pieces: Sequence[str]
    scores: Sequence[float]


def read_model(node: Node, byte_level: bool) -> Model:
    with node.all_read():
        kind = node.get("type", str, None) or _guessed_type(node.fields)
        if kind == "BPE":
            return _bpe(node, node.option("byte_level", bool, False) or byte_level)
        readers = {"WordPiece": _wordpiece, "Unigram": _unigram, "WordLevel": _word_level}
        if kind not in readers:
            raise node.unsupported(f"the type {kind!r:.40}")
        if byte_level:
            raise node.error(f"must be BPE after ByteLevel, not {kind}")
        return readers[kind](node)


def hidden_entries(node: Node, model: Model) -> tuple[Entry, ...]:
    """Unigram may list a piece twice. Text gets the last id, and the others can only be decoded."""
    if not isinstance(model, UnigramModel) or len(model.scores) == len(model.vocab):
        return ()
    pieces = _scored_pieces(node).pieces
    return tuple(Entry(p, id_) for id_, p in enumerate(pieces) if model.vocab[p] != id_)


def _guessed_type(fields: Mapping[str, Any]) -> str:
    """Early files, such as GPT-2's and BERT's, do not say."""
    if "merges" in fields:
        return "BPE"
    if "continuing_subword_prefix" in fields:
        return "WordPiece"
    return "Unigram" if isinstance(fields.get("vocab"), list | ScoredPieces) else "WordLevel"


def _vocab(node: Node) -> dict[str, int]:
    vocab: dict[str, int] = node.get("vocab", dict)
    if set(map(type, vocab.values())) - {int}:
        vocab = {piece: whole(id_) for piece, id_ in vocab.items()}
        for piece, id_ in vocab.items():
            if type(id_) is not int:
                raise node.error(f"maps {piece!r:.40} to {id_!r:.40}, not to an id")
    check_id_range(node.file, vocab)
    return vocab


def _bpe(node: Node, byte_level: bool) -> BpeModel:
    node.get("dropout", (0,), 0)
    prefix = node.option("continuing_subword_prefix", str, "")
    suffix = node.option("end_of_word_suffix", str, "")
    vocab, ignores_merges = _vocab(node), node.option("ignore_merges", bool, False)
    merges, has_affix = _merges(node, vocab, prefix), bool(prefix or suffix)
    by_hand = not_in_alphabet(vocab) if byte_level and (ignores_merges or has_affix) else ()
    if byte_level:
        prefix, suffix = spell(mixed_bytes(prefix)), spell(mixed_bytes(suffix))
    return BpeModel(
        vocab,
        merges,
        prefix=prefix,
        suffix=suffix,
        fallback=_bpe_fallback(node, vocab, byte_level, has_affix=has_affix),
        fuse_unknown=node.option("fuse_unk", bool, False),
        whole_words=vocab if ignores_merges else (),
        aliases={spell(mixed_bytes(piece)): piece for piece in by_hand},
    )


def _bpe_fallback(
    node: Node, vocab: Mapping[str, int], byte_level: bool, *, has_affix: bool
) -> Fallback:
    falls_back = node.option("byte_fallback", bool, False) and not byte_level
    as_bytes = _byte_entries(node, vocab, has_affix) if falls_back else []
    piece = node.option("unk_token", str, None)
    # With a piece for every byte, nothing is unknown. Many such files name an unknown piece that
    # they do not have, so there it is ignored.
    if piece is None or (byte_level and not has_affix and vocab.keys() >= set(USED_BY_UTF8)):
        return Fallback(None, as_bytes)
    if piece not in vocab:
        raise node.error(f"has the unk_token {piece!r:.40}, which is not in its vocabulary")
    return Fallback(Entry(piece, vocab[piece]), as_bytes)


def _byte_entries(node: Node, vocab: Mapping[str, int], has_affix: bool) -> list[Entry]:
    if not any(piece in vocab for piece in BYTE_PIECES):
        return []
    entries = []
    for byte, piece in enumerate(BYTE_PIECES):
        # An ASCII character with a piece of its own never falls back, so its byte may be missing.
        found = chr(byte) if byte < 128 and piece not in vocab and not has_affix else piece
        if found not in vocab:
            raise node.error(f"has byte_fallback, but no piece {piece}")
        entries.append(Entry(found, vocab[found]))
    return entries


def _merges(node: Node, vocab: Mapping[str, int], prefix: str) -> MergeIds:
    if ready := node.ready("merges", MergeIds):
        return ready
    sides = _sides(node, node.get("merges", list))
    lefts, rights = sides[0::2], sides[1::2]
    endings = (_without_prefix(node, right, prefix) for right in rights) if prefix else rights
    results: Iterable[Any] = map(concat, lefts, endings)
    try:
        ids = [list(map(vocab.__getitem__, pieces)) for pieces in (lefts, rights, results)]
    except KeyError as error:
        raise node.error(f"has a merge with {error.args[0]!r:.40}, which is no piece") from None
    except TypeError:
        raise node.error("has a merge that is not two strings") from None
    return MergeIds(*ids)


def _without_prefix(node: Node, piece: str, prefix: str) -> str:
    if not piece.startswith(prefix):
        raise node.error(f"has a merge with {piece!r:.40}, which lacks the prefix {prefix!r:.40}")
    return piece.removeprefix(prefix)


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


def _unknown_word(node: Node, vocab: Mapping[str, int]) -> Fallback:
    """The vocabulary may lack the piece. Only a text that needs it is then an error."""
    piece = node.get("unk_token", str)
    return Fallback(Entry(piece, vocab.get(piece)))


def _word_level(node: Node) -> WordLevelModel:
    vocab = _vocab(node)
    return WordLevelModel(vocab, fallback=_unknown_word(node, vocab))


def _wordpiece(node: Node) -> WordPieceModel:
    if not any(vocab := _vocab(node)):
        raise node.error("has an empty vocabulary")
    return WordPieceModel(
        vocab,
        fallback=_unknown_word(node, vocab),
        prefix=node.get("continuing_subword_prefix", str),
        longest_word=node.get("max_input_chars_per_word", int, math.inf),
    )


def _scored_pieces(node: Node) -> ScoredPieces:
    if ready := node.ready("vocab", ScoredPieces):
        return ready
    entries = node.get("vocab", list)
    for entry in entries:
        match entry:
            case [str(), float() | int()] if abs(entry[1]) <= sys.float_info.max:
                pass
            case _:
                raise node.error(f"has an entry that is not a piece and a score: {entry!r:.60}")
    return ScoredPieces([piece for piece, _ in entries], [float(score) for _, score in entries])


def _unigram(node: Node) -> UnigramModel:
    pieces, scores = _scored_pieces(node)
    vocab = dict(zip(pieces, range(len(pieces)), strict=True))
    unknown_id = node.get("unk_id", int, None)
    if unknown_id is not None and unknown_id >= len(pieces):
        raise node.error(f"has the unk_id {unknown_id}, which is not in its vocabulary")
    unknown = Entry("<unk>" if unknown_id is None else pieces[unknown_id], unknown_id)
    byte_pieces = BYTE_PIECES if node.option("byte_fallback", bool, False) else ()
    as_bytes = [Entry(piece, vocab[piece]) if piece in vocab else None for piece in byte_pieces]
    fallback = Fallback(unknown, as_bytes)
    unknown_score = min(scores, default=0.0) - UNKNOWN_PENALTY
    return UnigramModel(vocab, scores, unknown_score, fuse_unknown=True, fallback=fallback)
