// Merging many short words in step.
//
// Each merge in a word waits for the look-ups of the one before, and the word's last merge comes
// when the processor does not expect it. So each word gets a lane, and every lane makes one merge
// in turn, with no branch. The waits then overlap.
#ifndef TM_MERGE_LANES_H
#define TM_MERGE_LANES_H

#include "merge.h"

// A word lies in places 1 .. n of its lane, between two NO_PIECE.
enum { LANE_WIDTH = 32, LONGEST_IN_LANE = LANE_WIDTH - 2, NO_KEY = NO_RANK * LANE_WIDTH };

typedef struct lane {
    // For the pair that starts at each place: rank * LANE_WIDTH + place. So the lowest key is the
    // best merge, the leftmost of its kind, and it says where it is.
    _Alignas(32) int32_t keys[LANE_WIDTH];
    uint32_t results[LANE_WIDTH];
    uint32_t pieces[LANE_WIDTH];
    uint32_t alive; // a bit for each place that still holds a piece
    int32_t best;
} lane;

ALWAYS_INLINE void look_up_pair(const pair_table *table, lane *lane, uint32_t left,
                                uint32_t right) {
    merge_rule rule = find_merge(table, lane->pieces[left], lane->pieces[right]);
    lane->keys[left] = rule.rank * LANE_WIDTH + left;
    lane->results[left] = rule.result;
}

ALWAYS_INLINE void merge_best(const pair_table *table, lane *lane) {
    uint32_t place = (uint32_t)lane->best % LANE_WIDTH;
    uint32_t later = lane->alive & (~1u << place), earlier = lane->alive & ~(~0u << place);
    uint32_t absorbed = __builtin_ctz(later), next = __builtin_ctz(later & (later - 1));
    lane->alive ^= later & -later;
    lane->keys[absorbed] = NO_KEY;
    lane->pieces[place] = lane->results[place];
    look_up_pair(table, lane, 31 - __builtin_clz(earlier), place);
    look_up_pair(table, lane, place, next);
}

// Compiled once for each instruction set, around its way to find the lowest key.
ALWAYS_INLINE void run_lanes_with(int32_t lowest_key(const lane *), const merges *merges,
                                  lane **lanes, size_t count) {
    const pair_table table = merges->table;
    while (count) {
        size_t busy = 0;
        for (size_t i = 0; i < count; i++) {
            lane *lane = lanes[busy] = lanes[i];
            lane->best = lowest_key(lane);
            busy += lane->best < NO_KEY;
        }
        count = busy;
        for (size_t i = 0; i < count; i++)
            merge_best(&table, lanes[i]);
    }
}

#endif
