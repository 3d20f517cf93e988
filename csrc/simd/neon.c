// The kernels for 64-bit ARM processors, which all have NEON.
#include "models/merging/lanes.h"
#include "pre_tokenizers/by_class.h"
#include "pre_tokenizers/cl100k/starts.h"
#include "runtime/word_lookup.h"
#include "simd/kernels.h"

#ifdef IS_ARM64
#include <arm_neon.h>

ALWAYS_INLINE uint8x16_t each(uint8_t byte) {
    return vdupq_n_u8(byte);
}

// Gives a bit for each of 64 bytes that are 0 or 255. NEON has no one instruction for it, so each
// byte keeps its own bit, and neighbours are added up three times.
ALWAYS_INLINE uint64_t set_bytes(const uint8x16_t quarters[4]) {
    uint8x16_t own = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    uint8x16_t fours = vpaddq_u8(vpaddq_u8(quarters[0] & own, quarters[1] & own),
                                 vpaddq_u8(quarters[2] & own, quarters[3] & own));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}

// One look-up covers 64 entries, and gives 0 beyond them. ASCII takes two.
static void classify(const by_class *splitter, const uint8_t *text, size_t blocks, uint8_t *marks,
                     uint64_t *leads) {
    uint8x16x4_t low = vld1q_u8_x4(splitter->byte_marks);
    uint8x16x4_t high = vld1q_u8_x4(splitter->byte_marks + 64);
    for (size_t block = 0; block < blocks; block++) {
        uint8x16_t is_lead[4];
        for (int quarter = 0; quarter < 4; quarter++, text += 16, marks += 16) {
            uint8x16_t bytes = vld1q_u8(text);
            vst1q_u8(marks, vqtbl4q_u8(low, bytes) | vqtbl4q_u8(high, bytes ^ each(64)));
            is_lead[quarter] = vcgeq_u8(bytes, each(0xC0));
        }
        leads[block] = set_bytes(is_lead);
    }
}

static void find_starts(const uint8_t *marks, size_t blocks, uint64_t *starts) {
    for (size_t block = 0; block < blocks; block++) {
        uint8x16_t is_start[4];
        for (int quarter = 0; quarter < 4; quarter++, marks += 16) {
            uint8x16_t before = vld1q_u8(marks - 1), here = vld1q_u8(marks);
            uint8x16_t changes = vtstq_u8(before ^ here, each(MARK_CLASS));
            uint8x16_t takes_space = vceqq_u8(before, each(MARK_SPACE));
            uint8x16_t ends_white = ~vtstq_u8(here, each(MARK_CLASS | MARK_WIDE)) &
                                    vtstq_u8(vld1q_u8(marks + 1), each(MARK_CLASS));
            is_start[quarter] =
                (changes & ~takes_space) | ends_white | vtstq_u8(here, each(MARK_START));
        }
        starts[block] = set_bytes(is_start);
    }
}

// Writes eight positions at a time, whether or not there are that many, to spare mispredictions.
static size_t list_bits(const uint64_t *bits, size_t blocks, uint32_t base, uint32_t *positions) {
    uint32_t *next = positions;
    for (size_t block = 0; block < blocks; block++, base += 64) {
        uint64_t left = bits[block];
        uint32_t *out = next;
        next += count_ones64(left);
        while (left) {
            UNROLL(8)
            for (int i = 0; i < 8; i++, left &= left - 1)
                *out++ = base + (left ? trailing_zeros64(left) : 64);
        }
    }
    return next - positions;
}

ALWAYS_INLINE uint64_t between(const uint8_t *block, uint8_t lowest, uint8_t highest) {
    uint8x16_t within[4];
    for (int quarter = 0; quarter < 4; quarter++)
        within[quarter] =
            vcleq_u8(vld1q_u8(block + 16 * quarter) - each(lowest), each(highest - lowest));
    return set_bytes(within);
}

static void find_cl100k_starts(const cl100k *splitter, substring text, size_t size,
                               window_bits *bits) {
    find_cl100k_starts_with(between, splitter, text, size, bits);
}

ALWAYS_INLINE int32_t lowest_key(const lane *lane) {
    int32x4_t lowest = vld1q_s32(lane->keys);
    for (int i = 4; i < LANE_WIDTH; i += 4)
        lowest = vminq_s32(lowest, vld1q_s32(lane->keys + i));
    return vminvq_s32(lowest);
}

static void run_lanes(const merges *merges, lane *lanes, size_t count) {
    run_lanes_with(lowest_key, merges, lanes, count);
}

ALWAYS_INLINE void widen(const word_key *value, uint32_t *out) {
    uint16x8_t ids = (uint16x8_t)*value;
    vst1q_u32(out, vmovl_u16(vget_low_u16(ids)));
    vst1q_u32(out + 4, vmovl_high_u16(ids));
}

static void copy_known(const word_cache *cache, lookup *lookup) {
    copy_known_with((key_operations){portable_hash, value_in, widen}, cache, lookup);
}

const kernels neon_kernels = {classify,  find_starts,   list_bits, find_cl100k_starts,
                              run_lanes, portable_hash, copy_known};
#endif
