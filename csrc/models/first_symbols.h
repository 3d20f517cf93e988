// The pieces that BPE starts from: the twin of `symbols` in reference/pipeline/models/bpe.py.
//
// Tables:
//   characters, character_pieces  each character that has a piece
//   on_bytes                      whether those are single bytes, as after a fused ByteLevel
//   prefix, suffix                with either, the first two tables come again, named with
//                                 continuing_, ending_ or continuing_ending_ before them
//   a fallback, fuse_unknown      for a character that has no piece
//   refuses_unknown               to give TM_REFUSED in its place
#ifndef TM_FIRST_SYMBOLS_H
#define TM_FIRST_SYMBOLS_H

#include "models/model.h"
#include "models/word_table.h"

// A character's place in its word is the sum of those that hold, and that the model has an affix
// for.
enum { CONTINUES = 1, ENDS = 2, PLACES = 4 };

typedef struct {
    word_table characters[PLACES];
    uint32_t of_byte[PLACES][256]; // for the characters that are one byte
    substring prefix, suffix;
    unsigned affixes; // CONTINUES and ENDS
    fallback fallback;
    bool on_bytes, fuse_unknown, refuses_unknown;
} first_symbols;

// Free them whatever the status.
tm_status first_symbols_build(first_symbols *symbols, tables *tables);
void first_symbols_free(first_symbols *symbols);

// How many more symbols than bytes a character can have: its affixes fall back on bytes with it.
static inline size_t most_extra_symbols(const first_symbols *symbols) {
    return symbols->fallback.byte_pieces ? symbols->prefix.length + symbols->suffix.length : 0;
}

// Sets the word's ids.
tm_status write_symbols(const first_symbols *symbols, new_word *word);

#endif
