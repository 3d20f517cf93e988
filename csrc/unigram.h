// The twin of reference/algorithms/unigram.py.
//
// A word's best path can depend on the score so far, through rounding. But the rounding is bounded,
// so a path that wins by more than that bound wins everywhere, and may be cached. For any other
// word the cache says only that it is a close call, and it is searched each time. The score so far
// is kept exact by adding up the cached paths in order.
#ifndef TM_UNIGRAM_H
#define TM_UNIGRAM_H

#include "engine.h"
#include "vocabulary.h"

typedef struct {
    float score;
    uint32_t length;
} lattice_edge;

typedef struct unigram {
    const vocabulary *vocabulary;
    // One for each piece, and then one for an unknown character of each width.
    lattice_edge *edges;
    uint32_t first_unknown;
    float reach; // how far the score can move within a cached word
} unigram;

tm_status unigram_build(unigram *unigram, const vocabulary *vocabulary,
                        const tm_sentencepiece_model *model);
void unigram_free(unigram *unigram);

// Appends the ids of normalized text, with one for each unknown character.
tm_status unigram_encode(const unigram *unigram, worker *worker, const uint8_t *text,
                         uint32_t length, tm_ids *out);

#endif
