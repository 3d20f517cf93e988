"""tiktoken's BPE runs as the stage `bpe`, on the merges of csrc/models/merges_from_ranks.c."""

from array import array

from ...reference.algorithms.byte_alphabet import ALPHABET
from ..core import Tables, c_tables, ffi, lib, native, uint32s
from .numbering import Numbering
from .spelling import Spelling

LISTS = ("lefts", "rights", "results", "whole_words")


def ranked_bpe_tables(numbering: Numbering) -> Tables:
    """The numbers are in the order of the ids, and so of the ranks."""
    pieces = numbering.matchable()
    table = Spelling.BYTES.table(pieces)
    lefts, rights, results, whole_words = _merges_from_ranks(table)
    characters = [byte for byte in ALPHABET if byte in numbering.of_piece]
    return {
        "pieces": table,
        "lefts": lefts,
        "rights": rights,
        "results": results,
        # Merging gives any other piece from its own bytes, and C is quicker with no whole words.
        "whole_words": Spelling.BYTES.table([pieces[number] for number in whole_words]),
        "whole_word_pieces": whole_words,
        "on_bytes": True,
        "characters": Spelling.BYTES.table(characters),
        "character_pieces": uint32s(numbering.of_pieces(characters, None)),
    }


def _merges_from_ranks(pieces: bytes) -> list["array[int]"]:
    borrowed: list[object] = []
    tables = c_tables({"pieces": pieces}, borrowed)
    made = ffi.new("tm_merge_list *")
    lists = [getattr(made, name) for name in LISTS]
    try:
        native.check_status(lib.tm_merges_from_ranks(tables, made))
        return [array("I", ffi.buffer(ids.items, 4 * ids.count)[:]) for ids in lists]
    finally:
        for ids in lists:
            lib.tm_free(ids.items)
