// The twin of reference/algorithms/merge_by_score.py.
//
// At load, each way to spell a piece as two others becomes a merge, ranked by that piece's score.
// From there on the work is merge.h's.
#ifndef TM_MERGE_BY_SCORE_H
#define TM_MERGE_BY_SCORE_H

#include "merge.h"
#include "vocabulary.h"
#include "word_cache.h"

// What may take part in a merge but may not be left at the end: an unused piece, or a character
// that the vocabulary has only within longer pieces. Those get the numbers after the last id.
typedef struct {
    uint32_t halves[2];
    uint8_t is_transient, width, character[4]; // the width is 0 if it has halves
} transient;

typedef struct {
    const vocabulary *vocabulary;
    trie symbols;
    uint32_t ascii_pieces[128]; // NO_PIECE where a closer look is needed
    merges merges;
    transient *transients; // by number; NULL if the model has none
} score_merger;

// Adds the missing characters to the vocabulary's trie. A model of the char type is one without
// merges. Free the merger whatever the status.
tm_status score_merger_build(score_merger *merger, vocabulary *vocabulary, const kernels *kernels,
                             const tm_sentencepiece_model *model);
void score_merger_free(score_merger *merger);

// A word_encoder, whose model is a score_merger.
tm_status merge_by_score(const void *model, new_word *words, size_t count);

#endif
