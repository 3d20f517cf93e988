"""Models in C: csrc/models/."""

import math
from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, compress, repeat
from operator import itemgetter
from typing import Any

from ...reference.algorithms.byte_alphabet import ALPHABET
from ...reference.pipeline import Entry, models
from ..core import CStage, Tables, uint32s, utf8_strings
from .in_python import NoTwinError
from .numbering import Numbering
from .ranked_bpe import ranked_bpe_tables
from .spelling import Spelling

NO_PIECE = 2**32 - 1
LONGEST_TEXT = 2**32


def compile_model(model: models.Model, spelling: Spelling, numbering: Numbering) -> CStage:
    unknown, byte_entries = model.fallback.unknown, model.fallback.byte_entries
    synonyms = _synonyms(model, numbering)

    def number(entry: Entry | None) -> int:
        if entry is None:
            return NO_PIECE
        return numbering.of_entry(Entry(synonyms.get(entry.piece, entry.piece), entry.id))

    fallback = {
        "unknown": uint32s([number(unknown)] if unknown else []),
        "fallback_bytes": uint32s(map(number, byte_entries)),
    }
    match model:
        case models.BpeModel():
            name, tables = "bpe", _bpe(model, spelling, numbering)
        case models.RankedBpeModel() if spelling is Spelling.BYTES:
            name, tables = "bpe", ranked_bpe_tables(numbering)
        case models.ScoredBpeModel():
            name, tables = "scored_bpe", _scored_bpe(model, spelling, numbering)
        case models.UnigramModel():
            name = "unigram" if model.precise else "running_unigram"
            tables = _unigram(model, spelling, numbering)
        case models.WordPieceModel():
            name, tables = "wordpiece", _wordpiece(model, numbering)
        case models.WordLevelModel():
            name, tables = "word_level", _word_table("word", model.vocab, spelling, numbering)
        case _:
            raise NoTwinError(model)
    return CStage(name, {**fallback, **tables})


def fits_cache(model: models.Model) -> bool:
    """Whether a word has at most one id for each byte, as the word cache needs.

    With an affix and byte fallback it can have more, since the affix's bytes get ids too.
    """
    has_affix = isinstance(model, models.BpeModel) and (model.prefix or model.suffix)
    return not (has_affix and model.fallback.byte_entries)


def _synonyms(model: models.Model, numbering: Numbering) -> Mapping[str, str]:
    """Return the model's `synonyms`, without the search for them where no id can repeat."""
    if isinstance(model, models.BpeModel) and numbering.of_piece is not model.vocab:
        return model.synonyms
    return {}


def _word_table(
    name: str, words: Collection[str], spelling: Spelling, numbering: Numbering
) -> Tables:
    numbers = uint32s(numbering.of_pieces(words, None))
    return {f"{name}s": spelling.table(words), f"{name}_pieces": numbers}


def _bpe(model: models.BpeModel, spelling: Spelling, numbering: Numbering) -> Tables:
    stand_in = model.fallback.unknown.id if model.fallback.unknown else None

    def numbers(pieces: Collection[str]) -> "array[int]":
        return uint32s(numbering.of_pieces(pieces, stand_in))

    lefts, rights, results = _merges(model, numbering, stand_in)
    whole_words = {word: p for word, p in model.aliases.items() if p in model.whole_words}
    synonyms = _synonyms(model, numbering)
    spells_text = not (model.prefix or model.suffix or synonyms)
    pieces_are_whole = spells_text and model.whole_words is model.vocab and not model.looks_up_last
    if not pieces_are_whole:
        whole_words.update(zip(model.whole_words, model.whole_words, strict=True))
    tables: dict[str, object] = {
        "lefts": uint32s(lefts),
        "rights": uint32s(rights),
        "results": uint32s(results),
        "in_rounds": model.in_rounds,
        "fuse_unknown": model.fuse_unknown,
        "whole_words": spelling.table(whole_words),
        "whole_word_pieces": numbers(whole_words.values()),
        "pieces_are_whole": pieces_are_whole,
        "on_bytes": spelling is Spelling.BYTES,
        "prefix": model.prefix,
        "suffix": model.suffix,
        "refuses_unknown": spelling is Spelling.LATIN1,
    }
    if model.looks_up_last and spelling not in (Spelling.BYTES, Spelling.LATIN1):
        raise NoTwinError(model)  # any character could be a piece, and each would need a number
    for name, characters in _first_symbols(model, spelling).items():
        tables[f"{name}s"] = spelling.table(characters)
        tables[f"{name}_pieces"] = numbers([synonyms.get(p, p) for p in characters.values()])
    if spells_text:
        tables["pieces"] = spelling.table(
            numbering.matchable() if pieces_are_whole else numbering.pieces
        )
    return tables


def _first_symbols(model: models.BpeModel, spelling: Spelling) -> dict[str, dict[str, str]]:
    """Return the piece of each character, for each place in a word that has pieces of its own."""

    def pieces_at(*, continues: bool, ends: bool) -> dict[str, str]:
        characters: Iterable[str] = ALPHABET
        if spelling not in (Spelling.BYTES, Spelling.LATIN1):
            at = len(model.prefix) * continues
            length = at + 1 + len(model.suffix) * ends
            characters = [p[at] for p in chain(model.vocab, model.aliases) if len(p) == length]
        pieces = {c: model.symbol(c, continues=continues, ends=ends) for c in characters}
        return {c: p for c, p in pieces.items() if model.looks_up_last or p in model.vocab}

    places = {"character": pieces_at(continues=False, ends=False)}
    if model.prefix:
        places["continuing_character"] = pieces_at(continues=True, ends=False)
    if model.suffix:
        places["ending_character"] = pieces_at(continues=False, ends=True)
    if model.prefix and model.suffix:
        places["continuing_ending_character"] = pieces_at(continues=True, ends=True)
    return places


def _merges(
    model: models.BpeModel, numbering: Numbering, stand_in: int | None
) -> Sequence[Sequence[int]]:
    """Return the numbers of the merges' left sides, right sides and results, the best first."""
    merges = model.merges
    if isinstance(merges, models.MergeIds) and numbering.of_piece is model.vocab:
        return merges
    if isinstance(merges, models.MergeIds) and not model.synonyms:  # as when the ids have gaps
        used = 1 + max(max(ids, default=0) for ids in merges)
        if numbering.ids[:used] == list(range(used)):  # the gaps come after all that merge
            return merges
        number_of = dict(zip(model.vocab.values(), numbering.of_piece.values(), strict=True))
        with suppress(KeyError):  # `ranks` names an id that the vocabulary lacks
            return [list(map(number_of.__getitem__, ids)) for ids in merges]
    pairs = sorted(model.ranks, key=model.ranks.__getitem__)
    lefts, rights = (list(map(itemgetter(side), pairs)) for side in (0, 1))
    sides = lefts, rights, map(model.join, lefts, rights)
    return [numbering.of_pieces(pieces, stand_in) for pieces in sides]


def _scored_bpe(model: models.ScoredBpeModel, spelling: Spelling, numbering: Numbering) -> Tables:
    symbols = _word_table("symbol", model.symbols, spelling, numbering)
    lone_characters = set("".join(model.scores)) - model.vocab.keys() - model.unused
    pieces = [*numbering.matchable(), *sorted(model.unused), *sorted(lone_characters)]
    scores = array("f", map(model.scores.get, pieces, repeat(math.nan)))
    # A character that is only part of longer pieces needs some score, to take part in merges.
    for number in compress(range(len(pieces)), map(math.isnan, scores)):
        if model.scores and len(pieces[number]) == 1 and pieces[number] not in model.symbols:
            scores[number] = 0.0
    return {"pieces": spelling.table(pieces), "scores": scores, **symbols}


def _unigram(model: models.UnigramModel, spelling: Spelling, numbering: Numbering) -> Tables:
    pieces = numbering.matchable()
    if numbering.numbers_are_ids:  # as in most files, which then need no step for each piece
        scores = array("d", model.scores)[: len(pieces)]
        scores.extend(repeat(0.0, len(pieces) - len(scores)))
    else:
        entries: Iterable[tuple[str, Any]] = zip(pieces, numbering.ids, strict=True)
        scores = array("d", [model.scores[id_] if piece else 0.0 for piece, id_ in entries])
    return {
        "pieces": spelling.table(pieces),
        "scores": scores,
        "unknown_score": float(model.unknown_score),
        "fuse_unknown": model.fuse_unknown,
        "lacks_unknown": model.lacks_unknown,
    }


def _wordpiece(model: models.WordPieceModel, numbering: Numbering) -> Tables:
    def text_inside_word(piece: str) -> str:
        bare = piece.removeprefix(model.prefix)
        if model.continued(bare) == piece:
            return bare
        return piece if model.continued(piece) == piece else ""

    pieces = numbering.matchable()
    return {
        "starting": utf8_strings(pieces),
        "continuing": utf8_strings(map(text_inside_word, pieces)),
        "unknown_by_character": model.unknown_by_character,
        "longest_word": math.floor(max(-1, min(LONGEST_TEXT, model.longest_word))),
    }
