#include "models/merging/pair_table.h"

enum { MOST_ON_AVERAGE = 4, LARGEST_GROUP = 32, SEEDS_TO_TRY = 64, FACTORS_TO_TRY = 1 << 16 };

// The rules, sorted by group.
typedef struct {
    merge_rule *rules; // copies, so that placing reads memory in order
    uint32_t *ends;    // by group: where its rules end, which is where the next group's start
    uint64_t *taken;   // a bit for each slot
} groups;

static uint32_t start_of(const groups *groups, uint32_t group) {
    return group ? groups->ends[group - 1] : 0;
}

static void sort_by_group(const pair_table *table, const merge_rule *rules, uint32_t count,
                          groups *groups) {
    memset(groups->ends, 0, table->group_count * sizeof *groups->ends);
    for (uint32_t rule = 0; rule < count; rule++)
        groups->ends[pair_group(table, pair_hash(table, rules[rule].pair))]++;
    for (uint32_t group = 0, start = 0, size; group < table->group_count; group++, start += size)
        size = groups->ends[group], groups->ends[group] = start;
    for (uint32_t rule = 0; rule < count; rule++)
        groups->rules[groups->ends[pair_group(table, pair_hash(table, rules[rule].pair))]++] =
            rules[rule];
}

// Returns how many different pairs the group has, or more than LARGEST_GROUP.
static size_t gather(const groups *groups, uint32_t group, merge_rule *members) {
    size_t size = 0;
    for (uint32_t at = start_of(groups, group); at < groups->ends[group] && size <= LARGEST_GROUP;
         at++) {
        merge_rule rule = groups->rules[at];
        size_t same = 0;
        while (same < size && members[same].pair != rule.pair)
            same++;
        members[same] = rule;
        size += same == size;
    }
    return size;
}

static bool place_group(pair_table *table, const groups *groups, uint32_t group) {
    merge_rule members[LARGEST_GROUP + 1];
    size_t slots[LARGEST_GROUP], size = gather(groups, group, members);
    uint32_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits |= 1u << pair_bit(table, pair_hash(table, members[i].pair));
    for (uint32_t attempt = 1; attempt < FACTORS_TO_TRY && size <= LARGEST_GROUP; attempt++) {
        uint32_t factor = (attempt * 0x9E37) << 16 | bits;
        bool collides = false;
        for (size_t i = 0; i < size; i++) {
            slots[i] = pair_slot(table, pair_hash(table, members[i].pair), factor);
            collides |= has_bit(groups->taken, slots[i]);
        }
        for (size_t i = 1; i < size && !collides; i++)
            for (size_t other = 0; other < i; other++)
                collides |= slots[other] == slots[i];
        if (collides)
            continue;
        table->factors[group] = factor;
        for (size_t i = 0; i < size; i++) {
            set_bit(groups->taken, slots[i]);
            table->slots[slots[i]] = members[i];
        }
        return true;
    }
    return false;
}

static bool place_all(pair_table *table, const merge_rule *rules, uint32_t count, groups *groups) {
    for (uint32_t slot = 0; slot < table->slot_count; slot++)
        table->slots[slot] = (merge_rule){pair_of(NO_PIECE, NO_PIECE), NO_RANK, NO_PIECE};
    memset(groups->taken, 0, (table->slot_count / 64 + 1) * sizeof *groups->taken);
    memset(table->factors, 0, table->group_count * sizeof *table->factors);
    sort_by_group(table, rules, count, groups);
    // Large groups are the hardest to fit, so they go first, while the table is empty.
    for (uint32_t wanted = 2 * MOST_ON_AVERAGE; wanted; wanted--) {
        for (uint32_t group = 0; group < table->group_count; group++) {
            uint32_t size = groups->ends[group] - start_of(groups, group);
            if (smaller(size, 2 * MOST_ON_AVERAGE) == wanted && !place_group(table, groups, group))
                return false;
        }
    }
    return true;
}

tm_status pair_table_build(pair_table *table, const merge_rule *rules, uint32_t count) {
    *table = (pair_table){0};
    if (count >= NO_RANK)
        return TM_BAD_MODEL;
    table->slot_count = count + count / 8 + 8;
    table->group_shift = leading_zeros64(count / MOST_ON_AVERAGE | 1);
    table->group_count = 1 << (64 - table->group_shift);
    table->slots = allocate_table(table->slot_count * sizeof *table->slots);
    table->factors = allocate(table->group_count, sizeof *table->factors);
    groups groups = {allocate(count, sizeof *groups.rules),
                     allocate(table->group_count, sizeof *groups.ends),
                     allocate(table->slot_count / 64 + 1, sizeof *groups.taken)};

    bool has_memory = table->slots && table->factors && groups.rules && groups.ends && groups.taken;
    tm_status status = has_memory ? TM_BAD_MODEL : TM_NO_MEMORY;
    for (int attempt = 0; attempt < SEEDS_TO_TRY && status == TM_BAD_MODEL; attempt++) {
        table->seed = mix(table->seed, attempt) | 1;
        if (place_all(table, rules, count, &groups))
            status = TM_OK;
    }
    tm_free(groups.rules);
    tm_free(groups.ends);
    tm_free(groups.taken);
    return status;
}

void pair_table_free(pair_table *table) {
    tm_free(table->slots);
    tm_free(table->factors);
}
