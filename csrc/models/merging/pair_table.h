// The merges, looked up by their pair of pieces.
//
// The hash is perfect: pairs fall into small groups, and each group has a number, found at load,
// that moves its pairs to slots of their own. A look-up is then two loads and no branch, so the
// processor can have many under way at once.
//
// Most pairs have no merge, and their slots lie all over a table that is too large for the
// processor's cache. So a group's number also has a bit for each of its pairs, which sends most
// other pairs to slot 0.
#ifndef TM_PAIR_TABLE_H
#define TM_PAIR_TABLE_H

#include "runtime/tables.h"

enum { NO_RANK = (1 << 26) - 1 };

typedef struct {
    uint64_t pair;
    uint32_t rank, result;
} merge_rule;

typedef struct {
    merge_rule *slots;
    uint32_t *factors;
    uint64_t seed, slot_count;
    uint32_t group_count, group_shift;
} pair_table;

ALWAYS_INLINE uint64_t pair_of(uint32_t left, uint32_t right) {
    return (uint64_t)left << 32 | right;
}

// Of a pair that is given twice, the later counts. Free the table whatever the status.
tm_status pair_table_build(pair_table *table, const merge_rule *rules, uint32_t count);
void pair_table_free(pair_table *table);

ALWAYS_INLINE uint64_t pair_hash(const pair_table *table, uint64_t pair) {
    return pair * table->seed;
}

// Both this and the slot come from the top of a product, which all bits have a say in.
ALWAYS_INLINE size_t pair_group(const pair_table *table, uint64_t hash) {
    return hash >> table->group_shift;
}

ALWAYS_INLINE size_t pair_slot(const pair_table *table, uint64_t hash, uint32_t factor) {
    return multiply_wide(hash * factor, table->slot_count).high;
}

ALWAYS_INLINE const uint32_t *factor_of(const pair_table *table, uint64_t pair) {
    return &table->factors[pair_group(table, pair_hash(table, pair))];
}

// One of the low 16 bits of a factor, chosen by the part of the hash just below the group's.
ALWAYS_INLINE uint32_t pair_bit(const pair_table *table, uint64_t hash) {
    return hash >> (table->group_shift - 4) & 15;
}

// The one slot that could hold the pair.
ALWAYS_INLINE const merge_rule *slot_of(const pair_table *table, uint64_t pair) {
    uint64_t hash = pair_hash(table, pair);
    uint32_t factor = *factor_of(table, pair);
    size_t may_be_there = factor >> pair_bit(table, hash) & 1;
    return &table->slots[pair_slot(table, hash, factor) & -may_be_there];
}

// The rank is NO_RANK if the pair has no merge.
ALWAYS_INLINE merge_rule rule_in(const merge_rule *slot, uint64_t pair) {
    merge_rule rule = *slot;
    rule.rank |= -(uint32_t)(rule.pair != pair) & NO_RANK;
    return rule;
}

ALWAYS_INLINE merge_rule find_merge(const pair_table *table, uint32_t left, uint32_t right) {
    return rule_in(slot_of(table, pair_of(left, right)), pair_of(left, right));
}

#endif
