#include "models/merging/pair_table.h"

enum { MOST_ON_AVERAGE = 4, LARGEST_GROUP = 32, SEEDS_TO_TRY = 64, FACTORS_TO_TRY = 1 << 16 };
#define END UINT32_MAX

// The rules of each group, as linked lists.
typedef struct {
    uint32_t *first, *sizes, *next;
} groups;

static bool place_group(pair_table *table, const merge_rule *rules, const groups *groups,
                        uint32_t group, uint64_t *taken) {
    uint64_t hashes[LARGEST_GROUP];
    uint32_t slots[LARGEST_GROUP], size = 0;
    for (uint32_t rule = groups->first[group]; rule != END; rule = groups->next[rule])
        hashes[size++] = pair_hash(table, rules[rule].pair);
    for (uint32_t attempt = 0; attempt < FACTORS_TO_TRY; attempt++) {
        uint32_t factor = (2 * attempt + 1) * 0x9E3779B1, placed = 0;
        while (placed < size &&
               !has_bit(taken, slots[placed] = pair_slot(table, hashes[placed], factor)))
            set_bit(taken, slots[placed++]);
        if (placed == size) {
            table->factors[group] = factor;
            uint32_t *slot = slots;
            for (uint32_t rule = groups->first[group]; rule != END; rule = groups->next[rule])
                table->slots[*slot++] = rules[rule];
            return true;
        }
        while (placed)
            clear_bit(taken, slots[--placed]);
    }
    return false;
}

static bool place_all(pair_table *table, const merge_rule *rules, uint32_t count,
                      const groups *groups, uint64_t *taken) {
    for (uint32_t slot = 0; slot < table->slot_count; slot++) {
        table->slots[slot] = (merge_rule){pair_of(NO_PIECE, NO_PIECE), NO_RANK, NO_PIECE};
        clear_bit(taken, slot);
    }
    for (uint32_t group = 0; group < table->group_count; group++)
        groups->first[group] = END, groups->sizes[group] = 0;
    for (uint32_t rule = 0; rule < count; rule++) {
        uint32_t group = pair_group(table, pair_hash(table, rules[rule].pair));
        groups->next[rule] = groups->first[group];
        groups->first[group] = rule;
        if (++groups->sizes[group] > LARGEST_GROUP)
            return false;
    }
    // Large groups are the hardest to fit, so they go first, while the table is empty.
    for (uint32_t size = LARGEST_GROUP; size; size--)
        for (uint32_t group = 0; group < table->group_count; group++)
            if (groups->sizes[group] == size && !place_group(table, rules, groups, group, taken))
                return false;
    return true;
}

tm_status pair_table_build(pair_table *table, const merge_rule *rules, uint32_t count) {
    *table = (pair_table){0};
    if (count >= NO_RANK)
        return TM_BAD_MODEL;
    table->slot_count = count + count / 8 + 8;
    table->group_shift = __builtin_clzll(count / MOST_ON_AVERAGE | 1);
    table->group_count = 1 << (64 - table->group_shift);
    table->slots = allocate_table(table->slot_count * sizeof *table->slots);
    table->factors = allocate_zeroed(table->group_count, sizeof *table->factors);
    uint32_t *lists = allocate(2 * table->group_count + count, sizeof *lists);
    uint64_t *taken = allocate_zeroed(table->slot_count / 64 + 1, sizeof *taken);

    tm_status status =
        table->slots && table->factors && lists && taken ? TM_BAD_MODEL : TM_NO_MEMORY;
    for (int attempt = 0; attempt < SEEDS_TO_TRY && status == TM_BAD_MODEL; attempt++) {
        groups groups = {lists, lists + table->group_count, lists + 2 * table->group_count};
        table->seed = mix(table->seed, attempt) | 1;
        if (place_all(table, rules, count, &groups, taken))
            status = TM_OK;
    }
    tm_free(lists);
    tm_free(taken);
    return status;
}

void pair_table_free(pair_table *table) {
    tm_free(table->slots);
    tm_free(table->factors);
}
