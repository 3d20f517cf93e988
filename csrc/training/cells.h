// The distinct words as they are merged, in one array with a cell for each character.
//
// A piece covers as many cells as it has characters, and its first and its last cell name it. So
// both neighbours are one step away, and a join takes the same time in a word of any length.
#ifndef TM_TRAINING_CELLS_H
#define TM_TRAINING_CELLS_H

#include "runtime/tables.h"
#include "training/words.h"

// A cell has its piece in the top 24 bits, then whether that starts here, and then how often its
// word occurs. The few words that occur too often for those 7 bits have 0, and are looked up.
enum { PIECE_SHIFT = 8, STARTS_PIECE = 0x80, COUNT_BITS = 0x7F };
enum { GAP = MOST_PIECES - 1 }; // the piece before and after each word

typedef struct {
    uint64_t count;
    uint32_t start;
} frequent_word;

typedef struct {
    uint32_t *items;
    size_t count;
    tm_bytes frequent;    // a frequent_word for each, in order
    uint32_t piece_count; // of those that it starts with
    uint64_t corpus_size; // in characters
} cells;

// Start from all zeros, and free them whatever the status. merger.c lists the tables.
tm_status lay_out_cells(cells *cells, const tm_words *words, tables *tables);
void free_cells(cells *cells);

ALWAYS_INLINE uint32_t piece_in(uint32_t cell) {
    return cell >> PIECE_SHIFT;
}

uint64_t look_up_count(const cells *cells, size_t at);

// How often the word around this cell occurs.
ALWAYS_INLINE uint64_t count_at(const cells *cells, size_t at) {
    uint32_t count = cells->items[at] & COUNT_BITS;
    return LIKELY(count) ? count : look_up_count(cells, at);
}

#endif
