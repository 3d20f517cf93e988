#include "merge_lanes.h"

enum { LANES = 32 };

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

static void enter_lane(const pair_table *table, lane *lane, const merge_job *job) {
    uint32_t count = job->count;
    for (int i = 0; i < LANE_WIDTH; i++)
        lane->keys[i] = NO_KEY;
    lane->pieces[0] = NO_PIECE;
    lane->pieces[1] = job->pieces[0];
    for (uint32_t place = 1; place < count; place++) {
        lane->pieces[place + 1] = job->pieces[place];
        look_up_pair(table, lane, place, place + 1);
    }
    lane->pieces[count + 1] = NO_PIECE;
    lane->alive = UINT32_MAX >> (LONGEST_IN_LANE - count);
}

static void leave_lane(const lane *lane, merge_job *job) {
    uint32_t count = 0;
    for (uint32_t left = lane->alive & ~(1u | 2u << job->count); left; left &= left - 1)
        job->pieces[count++] = lane->pieces[__builtin_ctz(left)];
    job->count = count;
}

tm_status merge_all(const merges *merges, merge_job *jobs, size_t count) {
    const pair_table table = merges->table;
    lane lanes[LANES], *running[LANES];
    merge_job *owners[LANES];
    for (merge_job *job = jobs, *end = jobs + count; job < end;) {
        size_t used = 0;
        for (; job < end && used < LANES; job++) {
            if (job->count < 2)
                continue;
            if (UNLIKELY(job->count > LONGEST_IN_LANE || merges->needs_rounds)) {
                TRY(merge_with_heap(merges, job));
                continue;
            }
            enter_lane(&table, running[used] = &lanes[used], job);
            owners[used++] = job;
        }
        merges->kernels->run_lanes(merges, running, used);
        for (size_t i = 0; i < used; i++)
            leave_lane(&lanes[i], owners[i]);
    }
    return TM_OK;
}
