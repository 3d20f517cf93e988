// The kernels in plain C. The other versions must lead to the same ids.
#include "models/merging/lanes.h"
#include "pre_tokenizers/by_class.h"
#include "pre_tokenizers/cl100k/starts.h"
#include "runtime/word_lookup.h"
#include "simd/kernels.h"

// Gathers the top bit of each of 64 bytes.
static uint64_t top_bits(const uint8_t *bytes) {
    uint64_t bits = 0;
    for (int i = 0; i < 64; i += 8) {
        uint64_t tops = load64(bytes + i) & 0x8080808080808080;
        bits |= (tops * 0x0002040810204081) >> 56 << i;
    }
    return bits;
}

static void classify(const by_class *splitter, const uint8_t *text, size_t blocks, uint8_t *marks,
                     uint64_t *leads) {
    for (size_t block = 0; block < blocks; block++, text += 64, marks += 64) {
        uint8_t is_lead[64];
        for (int i = 0; i < 64; i++)
            is_lead[i] = text[i] & text[i] << 1;
        for (int i = 0; i < 64; i++)
            marks[i] = splitter->byte_marks[text[i]];
        leads[block] = top_bits(is_lead);
    }
}

static void find_starts(const uint8_t *marks, size_t blocks, uint64_t *starts) {
    for (size_t block = 0; block < blocks; block++, marks += 64) {
        uint8_t is_start[64];
        for (int i = 0; i < 64; i++)
            is_start[i] = -starts_word(marks[i - 1], marks[i], marks[i + 1]);
        starts[block] = top_bits(is_start);
    }
}

static size_t list_bits(const uint64_t *bits, size_t blocks, uint32_t base, uint32_t *positions) {
    size_t count = 0;
    for (size_t block = 0; block < blocks; block++, base += 64)
        for (uint64_t left = bits[block]; left; left &= left - 1)
            positions[count++] = base + trailing_zeros64(left);
    return count;
}

ALWAYS_INLINE uint64_t between(const uint8_t *block, uint8_t lowest, uint8_t highest) {
    uint8_t within[64];
    for (int i = 0; i < 64; i++)
        within[i] = -((uint8_t)(block[i] - lowest) <= highest - lowest);
    return top_bits(within);
}

static void find_cl100k_starts(const cl100k *splitter, substring text, size_t size,
                               window_bits *bits) {
    find_cl100k_starts_with(between, splitter, text, size, bits);
}

ALWAYS_INLINE int32_t lowest_key(const lane *lane) {
    int32_t lowest = NO_KEY;
    for (int i = 0; i < LANE_WIDTH; i++)
        lowest = lane->keys[i] < lowest ? lane->keys[i] : lowest;
    return lowest;
}

static void run_lanes(const merges *merges, lane *lanes, size_t count) {
    run_lanes_with(lowest_key, merges, lanes, count);
}

ALWAYS_INLINE void widen(const word_key *value, uint32_t *out) {
    uint16_t ids[8];
    memcpy(ids, value, sizeof ids);
    for (int i = 0; i < 8; i++)
        out[i] = ids[i];
}

static void copy_known(const word_cache *cache, lookup *lookup) {
    copy_known_with((key_operations){portable_hash, value_in, widen}, cache, lookup);
}

const kernels portable_kernels = {classify,  find_starts,   list_bits, find_cl100k_starts,
                                  run_lanes, portable_hash, copy_known};
