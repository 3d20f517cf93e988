// The pairs of neighbouring pieces in the words: how often each occurs, where, and which is best.
#ifndef TM_TRAINING_PAIRS_H
#define TM_TRAINING_PAIRS_H

#include "runtime/bits.h"

typedef struct {
    uint64_t key;     // 0 in an empty slot
    uint64_t count;   // 0 once it is dropped
    uint32_t *places; // where it has stood, from left to right; at some, it no longer does
    uint32_t place_count;
} counted_pair;

// Start from all zeros.
typedef struct {
    counted_pair *slots;
    size_t slot_count, used; // the first is a power of two
    tm_bytes heap;
} pair_counts;

// Keys are in the order in which ties are won.
ALWAYS_INLINE uint64_t key_of(uint32_t left, uint32_t right) {
    return (uint64_t)(left + 1) << 32 | right;
}

ALWAYS_INLINE tm_pair halves_of(const counted_pair *pair) {
    return (tm_pair){(pair->key >> 32) - 1, (uint32_t)pair->key, pair->count};
}

ALWAYS_INLINE counted_pair *home_of_pair(const pair_counts *pairs, uint64_t key) {
    return &pairs->slots[mix(key, 0) & (pairs->slot_count - 1)];
}

// The pair's slot, or else an empty one, whose count is 0. There must have been a `reserve_pairs`.
ALWAYS_INLINE counted_pair *slot_of_pair(const pair_counts *pairs, uint64_t key) {
    counted_pair *slot = home_of_pair(pairs, key);
    while (slot->key != key && slot->key)
        slot = slot + 1 < pairs->slots + pairs->slot_count ? slot + 1 : pairs->slots;
    return slot;
}

tm_status grow_pairs(pair_counts *pairs, size_t room);

// Makes room for that many more pairs. It may move the others.
ALWAYS_INLINE tm_status reserve_pairs(pair_counts *pairs, size_t room) {
    return LIKELY(3 * (pairs->used + room) < 2 * pairs->slot_count) ? TM_OK
                                                                    : grow_pairs(pairs, room);
}

// Needs room for one more.
ALWAYS_INLINE counted_pair *add_to_pair(pair_counts *pairs, uint64_t key, uint64_t count) {
    counted_pair *pair = slot_of_pair(pairs, key);
    pairs->used += !pair->key;
    pair->key = key;
    pair->count += count;
    return pair;
}

// Gives the pair room for its places, and lets it compete. From then on its count may only fall.
tm_status enter_pair(pair_counts *pairs, counted_pair *pair, size_t places);
// The most frequent of those that compete, which then no longer does. NULL if there is none.
counted_pair *take_best_pair(pair_counts *pairs);
void drop_pair(counted_pair *pair);
void clear_pairs(pair_counts *pairs);

#endif
