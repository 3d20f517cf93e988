#include "models/merging/lanes.h"

tm_status merges_build(merges *merges, const kernels *kernels, const merge_rule *rules,
                       uint32_t count, uint32_t piece_count) {
    *merges = (struct merges){.kernels = kernels};
    uint32_t *made_after = allocate_zeroed(piece_count, sizeof *made_after);
    if (!made_after)
        return TM_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        if (made_after[rules[i].result] <= rules[i].rank)
            made_after[rules[i].result] = rules[i].rank + 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t left = rules[i].pair >> 32, right = (uint32_t)rules[i].pair;
        merges->needs_rounds |=
            made_after[left] > rules[i].rank || made_after[right] > rules[i].rank;
    }
    tm_free(made_after);
    return pair_table_build(&merges->table, rules, count);
}

tm_status merges_build_singly(merges *merges, const kernels *kernels, const merge_rule *rules,
                              uint32_t count) {
    *merges = (struct merges){.kernels = kernels, .singly = true};
    return pair_table_build(&merges->table, rules, count);
}

void merges_free(merges *merges) {
    pair_table_free(&merges->table);
}

static void enter_lane(const pair_table *table, lane *lane, new_word *word) {
    const uint32_t *pieces = word->ids, count = word->count;
    open_lane(lane, count, word->ids, &word->count);
    lane->pieces[1] = pieces[0];
    for (size_t place = 1; place < count; place++) {
        merge_rule rule = find_merge(table, pieces[place - 1], pieces[place]);
        note_pair(lane, place, rule.rank, rule.result);
        lane->pieces[place + 1] = pieces[place];
    }
}

// A large table does not fit in the processor's cache, so all first pairs are asked for at once.
static void prefetch_pairs(const pair_table *table, const new_word *words, size_t count) {
    enum { SMALL_TABLE = 1 << 16 };
    if (table->slot_count <= SMALL_TABLE)
        return;
    for (const new_word *word = words; word < words + count; word++)
        for (size_t at = 1; at < smaller(word->count, LONGEST_IN_LANE); at++)
            PREFETCH(slot_of(table, pair_of(word->ids[at - 1], word->ids[at])));
}

tm_status merge_all(const merges *merges, new_word *words, size_t count) {
    const pair_table table = merges->table;
    lane lanes[LANES];
    prefetch_pairs(&table, words, count);
    for (new_word *word = words, *end = words + count; word < end;) {
        size_t used = 0;
        for (; word < end && used < LANES; word++) {
            if (word->count < 2)
                continue;
            if (LIKELY(word->count <= LONGEST_IN_LANE && !merges->needs_rounds))
                enter_lane(&table, &lanes[used++], word);
            else
                TRY(merge_with_heap(merges, word));
        }
        merges->kernels->run_lanes(merges, lanes, used);
    }
    return TM_OK;
}
