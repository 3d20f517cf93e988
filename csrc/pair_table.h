// The merges, looked up by their pair of pieces.
//
// The hash is perfect: pairs fall into small groups, and each group has a number, found at load,
// that moves its pairs to slots of their own. A look-up is then two loads and no branch, so the
// processor can have many under way at once.
#ifndef TM_PAIR_TABLE_H
#define TM_PAIR_TABLE_H

#include "bits.h"

enum { NO_RANK = (1 << 26) - 1 };
#define NO_PIECE UINT32_MAX

typedef struct {
    uint64_t pair;
    uint32_t rank, result;
} merge_rule;

typedef struct {
    merge_rule *slots;
    uint16_t *shifts;
    uint32_t slot_count, group_count;
    uint64_t seed;
} pair_table;

ALWAYS_INLINE uint64_t pair_of(uint32_t left, uint32_t right) {
    return (uint64_t)left << 32 | right;
}

// A pair that is given twice is TM_BAD_MODEL. Free the table whatever the status.
tm_status pair_table_build(pair_table *table, const merge_rule *rules, uint32_t count);
void pair_table_free(pair_table *table);

ALWAYS_INLINE uint64_t pair_hash(const pair_table *table, uint64_t pair) {
    return mix(pair, table->seed);
}

ALWAYS_INLINE uint32_t pair_group(const pair_table *table, uint64_t hash) {
    return scale(hash >> 32, table->group_count);
}

ALWAYS_INLINE uint32_t pair_slot(const pair_table *table, uint64_t hash, uint32_t shift) {
    return scale(((uint32_t)hash ^ shift) * 0x9E3779B1, table->slot_count);
}

// The rank is NO_RANK if the pair has no merge.
ALWAYS_INLINE merge_rule find_merge(const pair_table *table, uint32_t left, uint32_t right) {
    uint64_t pair = pair_of(left, right), hash = pair_hash(table, pair);
    merge_rule rule = table->slots[pair_slot(table, hash, table->shifts[pair_group(table, hash)])];
    rule.rank |= -(uint32_t)(rule.pair != pair) & NO_RANK;
    return rule;
}

#endif
