// Merging words that start out as one piece a byte.
#ifndef TM_FROM_BYTES_H
#define TM_FROM_BYTES_H

#include "models/merging/merge.h"
#include "runtime/stage.h"

typedef struct {
    const merges *merges;
    const uint32_t *pieces;   // of each byte
    const byte_pairs *joined; // the last byte of some merge's left side, and the first of its right
    // A word's first look-ups are the most, and need no hash.
    struct {
        uint32_t rank, result;
    } *first_merges; // by byte_pair
} byte_merges;

// Call this when the other members are set. Free the table whatever the status.
tm_status byte_merges_finish(byte_merges *merges);
void byte_merges_free(byte_merges *merges);

// Sets the ids and the count of each word. Each of its bytes must have a piece.
tm_status merge_bytes(const byte_merges *merges, new_word *words, size_t count);

#endif
