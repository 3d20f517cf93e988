// What backtracking remembers: where the match from an instruction and a position ended, if it did.
#ifndef TM_PATTERN_OUTCOMES_H
#define TM_PATTERN_OUTCOMES_H

#include "runtime/bits.h"

#define NO_MATCH UINT32_MAX

typedef struct {
    uint32_t pc_plus_one, at, end; // 0 for an empty slot
} outcome;

// A hash table. It starts from all zeros.
typedef struct {
    outcome *slots;
    size_t capacity, count;
    uint32_t beyond; // no position from here on is in it
} outcomes;

ALWAYS_INLINE outcome *outcome_slot(const outcomes *table, uint32_t pc, uint32_t at) {
    for (size_t i = mix(pc, at);; i++) {
        outcome *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->pc_plus_one || (slot->pc_plus_one == pc + 1 && slot->at == at))
            return slot;
    }
}

ALWAYS_INLINE const outcome *find_outcome(const outcomes *table, uint32_t pc, uint32_t at) {
    if (LIKELY(at >= table->beyond))
        return NULL;
    const outcome *slot = outcome_slot(table, pc, at);
    return slot->pc_plus_one ? slot : NULL;
}

tm_status remember_outcome(outcomes *table, uint32_t pc, uint32_t at, uint32_t end);
void outcomes_free(outcomes *table);

#endif
