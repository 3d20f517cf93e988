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

// The first pairs of all the lanes are looked up in steps too.
static void enter_lanes(const pair_table *shared, lane *lanes, new_word **words, size_t count) {
    const pair_table table = *shared; // a copy, which the writes below cannot alias
    struct {
        question asked;
        lane *lane;
    } pairs[LANES * LONGEST_IN_LANE], *end = pairs;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *pieces = words[i]->ids, length = words[i]->count;
        open_lane(&lanes[i], length, words[i]->ids, &words[i]->count);
        lanes[i].pieces[1] = pieces[0];
        for (size_t place = 1; place < length; place++, end++) {
            lanes[i].pieces[place + 1] = pieces[place];
            end->lane = &lanes[i];
            ask(&table, &lanes[i], &end->asked, place, pair_of(pieces[place - 1], pieces[place]));
        }
    }
    for (ptrdiff_t i = 0; i < end - pairs; i++)
        __builtin_prefetch(pairs[i].asked.slot = slot_of(&table, pairs[i].asked.pair));
    for (ptrdiff_t i = 0; i < end - pairs; i++)
        note_answer(pairs[i].lane, &pairs[i].asked);
}

tm_status merge_all(const merges *merges, new_word *words, size_t count) {
    lane lanes[LANES];
    new_word *entering[LANES];
    for (new_word *word = words, *end = words + count; word < end;) {
        size_t used = 0;
        for (; word < end && used < LANES; word++) {
            entering[used] = word;
            if (LIKELY(word->count <= LONGEST_IN_LANE && !merges->needs_rounds))
                used += word->count > 1;
            else if (word->count > 1)
                TRY(merge_with_heap(merges, word));
        }
        enter_lanes(&merges->table, lanes, entering, used);
        merges->kernels->run_lanes(merges, lanes, used);
    }
    return TM_OK;
}
