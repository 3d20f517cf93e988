// Merging words that start out as one piece a byte.
#ifndef TM_MERGE_BYTES_H
#define TM_MERGE_BYTES_H

#include "merge.h"
#include "split.h"
#include "word_cache.h"

typedef struct {
    merges merges;
    uint32_t pieces[256];
    byte_pairs joined; // the last byte of some merge's left side, and the first of its right
    // A word's first look-ups are the most, and need no hash.
    struct {
        uint32_t rank, result;
    } *first_merges; // by byte_pair
} byte_merges;

// Call this when the other members are set. Free the merges whatever the status.
tm_status byte_merges_finish(byte_merges *merges);
void byte_merges_free(byte_merges *merges);

// Sets the ids and the count of each word whose count is still 0.
tm_status merge_bytes(const byte_merges *merges, new_word *words, size_t count);

#endif
