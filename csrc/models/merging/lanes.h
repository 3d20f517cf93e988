// Merging many short words in step.
//
// Each merge in a word has to wait for the look-ups of the one before. So each word gets a lane,
// and all lanes take each step before any takes the next: make a merge, find the slots of the two
// new pairs, and read them. A step asks for the memory that the next needs, so the waits overlap.
#ifndef TM_MERGE_LANES_H
#define TM_MERGE_LANES_H

#include "models/merging/merge.h"

// A word lies in places 1 .. n of its lane, between two NO_PIECE.
enum { LANE_WIDTH = 32, LONGEST_IN_LANE = LANE_WIDTH - 2, NO_KEY = NO_RANK * LANE_WIDTH };
enum { LANES = 32 };

// A look-up that is under way, for the pair that starts at `place`.
typedef struct {
    uint64_t pair;
    const merge_rule *slot;
    size_t place;
} question;

typedef struct lane {
    // For the pair that starts at each place: rank * LANE_WIDTH + place. So the lowest key is the
    // best merge, the leftmost of its kind, and it says where it is.
    _Alignas(32) int32_t keys[LANE_WIDTH];
    uint32_t results[LANE_WIDTH];
    uint32_t pieces[LANE_WIDTH];
    question asked[2];
    uint32_t alive; // a bit for each place that still holds a piece
    uint32_t *out, *out_count;
} lane;

// The caller then fills in the pieces, and the key and result of each pair.
ALWAYS_INLINE void open_lane(lane *lane, uint32_t length, uint32_t *out, uint32_t *out_count) {
    static const merge_rule no_rule = {0, NO_RANK, NO_PIECE};
    for (int i = 0; i < LANE_WIDTH; i++)
        lane->keys[i] = NO_KEY;
    lane->pieces[0] = lane->pieces[length + 1] = NO_PIECE;
    lane->asked[0] = lane->asked[1] = (question){0, &no_rule, 0};
    lane->alive = UINT32_MAX >> (LONGEST_IN_LANE - length);
    lane->out = out, lane->out_count = out_count;
}

ALWAYS_INLINE int32_t note_pair(lane *lane, size_t place, uint32_t rank, uint32_t result) {
    lane->results[place] = result;
    return lane->keys[place] = rank * LANE_WIDTH + place;
}

ALWAYS_INLINE void close_lane(const lane *lane) {
    uint32_t *out = lane->out, left = lane->alive & ~1u;
    for (uint32_t rest; (rest = left & (left - 1)); left = rest)
        *out++ = lane->pieces[trailing_zeros32(left)];
    *lane->out_count = out - lane->out;
}

ALWAYS_INLINE void ask(const pair_table *table, lane *lane, question *asked, uint32_t place,
                       uint64_t pair) {
    PREFETCH(factor_of(table, pair));
    lane->keys[place] = NO_KEY;
    asked->pair = pair, asked->place = place;
}

ALWAYS_INLINE int32_t lower_with_answer(int32_t best, lane *lane, const question *asked) {
    merge_rule rule = rule_in(asked->slot, asked->pair);
    int32_t key = note_pair(lane, asked->place, rule.rank, rule.result);
    return key < best ? key : best;
}

ALWAYS_INLINE void merge_at(const pair_table *table, lane *lane, uint32_t place) {
    uint32_t later = lane->alive & (~1u << place), earlier = lane->alive & ~(~0u << place);
    uint32_t absorbed = trailing_zeros32(later), next = trailing_zeros32(later & (later - 1));
    uint32_t before = 31 - leading_zeros32(earlier), piece = lane->results[place];
    lane->alive ^= later & -later;
    lane->keys[absorbed] = NO_KEY;
    lane->pieces[place] = piece;
    ask(table, lane, &lane->asked[0], before, pair_of(lane->pieces[before], piece));
    ask(table, lane, &lane->asked[1], place, pair_of(piece, lane->pieces[next]));
}

// Compiled once for each instruction set, around its way to find the lowest key. That is done
// before the answers are noted, since a wide load must wait for a narrow store just before it.
ALWAYS_INLINE void run_lanes_with(int32_t lowest_key(const lane *), const merges *merges,
                                  lane *lanes, size_t count) {
    const pair_table table = merges->table;
    lane *open[LANES];
    uint32_t places[LANES];
    for (size_t i = 0; i < count; i++)
        open[i] = &lanes[i];
    // No step has a branch that depends on the word, which the processor would often mispredict.
    for (size_t open_count = count, kept; open_count; open_count = kept) {
        kept = 0;
        for (size_t i = 0; i < open_count; i++) {
            lane *lane = open[i];
            int32_t best = lower_with_answer(lowest_key(lane), lane, &lane->asked[0]);
            best = lower_with_answer(best, lane, &lane->asked[1]);
            open[kept] = lane, places[kept] = (uint32_t)best % LANE_WIDTH;
            kept += best < NO_KEY;
        }
        for (size_t i = 0; i < kept; i++)
            merge_at(&table, open[i], places[i]);
        for (size_t i = 0; i < kept; i++)
            for (question *asked = open[i]->asked; asked < open[i]->asked + 2; asked++)
                PREFETCH(asked->slot = slot_of(&table, asked->pair));
    }
    for (size_t i = 0; i < count; i++)
        close_lane(&lanes[i]);
}

#endif
