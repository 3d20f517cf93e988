// The twin of reference/algorithms/merge.py and merge_singly.py. Short words are merged side by
// side in lanes (lanes.h), and the others with a heap (heap.c).
#ifndef TM_MERGE_H
#define TM_MERGE_H

#include "models/merging/pair_table.h"
#include "runtime/word_cache.h"

// The best first.
typedef struct {
    const uint32_t *lefts, *rights, *results;
    uint32_t count;
} merge_list;

typedef struct merges {
    const kernels *kernels;
    pair_table table;
    // Lanes join one pair at a time, and the reference a round at a time. The two agree if no merge
    // makes a piece that a better merge uses. If some merge does, every word takes the heap.
    bool needs_rounds;
    bool singly; // one pair at a time is the rule itself, and merges may share a rank
} merges;

// The pieces must be below `piece_count`. Free the merges whatever the status.
tm_status merges_build(merges *merges, const kernels *kernels, const merge_rule *rules,
                       uint32_t count, uint32_t piece_count);
tm_status merges_build_singly(merges *merges, const kernels *kernels, const merge_rule *rules,
                              uint32_t count);
void merges_free(merges *merges);

// Each word comes with its first symbols as its ids.
tm_status merge_all(const merges *merges, new_word *words, size_t count);
tm_status merge_with_heap(const merges *merges, new_word *word);
// Stops when two pieces are left, if it gets that far. Only for merges that join singly.
tm_status merge_to_halves(const merges *merges, new_word *word);

#endif
