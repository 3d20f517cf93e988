#include "merge_lanes.h"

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

static void enter_lane(const pair_table *table, lane *lane, merge_job *job) {
    const uint32_t *pieces = job->pieces, count = job->count;
    open_lane(lane, count, job->pieces, &job->count);
    lane->pieces[1] = pieces[0];
    for (size_t place = 1; place < count; place++) {
        merge_rule rule = find_merge(table, pieces[place - 1], pieces[place]);
        note_pair(lane, place, rule.rank, rule.result);
        lane->pieces[place + 1] = pieces[place];
    }
}

tm_status merge_all(const merges *merges, merge_job *jobs, size_t count) {
    const pair_table table = merges->table;
    lane lanes[LANES];
    for (merge_job *job = jobs, *end = jobs + count; job < end;) {
        size_t used = 0;
        for (; job < end && used < LANES; job++) {
            if (job->count < 2)
                continue;
            if (LIKELY(job->count <= LONGEST_IN_LANE && !merges->needs_rounds))
                enter_lane(&table, &lanes[used++], job);
            else
                TRY(merge_with_heap(merges, job));
        }
        merges->kernels->run_lanes(merges, lanes, used);
    }
    return TM_OK;
}
