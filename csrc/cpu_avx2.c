// The kernels for x86-64 processors with AVX2 and BMI2.
#include "cpu.h"
#include "merge_lanes.h"
#include "split.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))

AVX2 ALWAYS_INLINE __m256i load(const void *from) {
    return _mm256_loadu_si256(from);
}

AVX2 ALWAYS_INLINE __m256i load_twice(const void *from) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128(from));
}

AVX2 ALWAYS_INLINE __m256i each(uint8_t byte) {
    return _mm256_set1_epi8((char)byte);
}

AVX2 ALWAYS_INLINE __m256i equal(__m256i a, __m256i b) {
    return _mm256_cmpeq_epi8(a, b);
}

AVX2 ALWAYS_INLINE uint64_t top_bits(__m256i bytes) {
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

// A shuffle looks up 16 entries, and ASCII has 128. So the low half of a byte looks up a set of
// eight bits, and the high half picks one of them. That is done for each bit of the class.
AVX2 static void classify(const splitter *splitter, const uint8_t *text, size_t blocks,
                          uint8_t *marks, uint64_t *leads) {
    static const uint8_t row_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    __m256i rows = load_twice(row_bits);
    __m256i ones = load_twice(splitter->columns[0]), twos = load_twice(splitter->columns[1]);
    for (size_t block = 0; block < blocks; block++) {
        leads[block] = 0;
        for (int half = 0; half < 64; half += 32, text += 32, marks += 32) {
            __m256i bytes = load(text);
            __m256i row = _mm256_shuffle_epi8(rows, _mm256_srli_epi16(bytes, 4) & each(15));
            __m256i mark = equal(_mm256_shuffle_epi8(ones, bytes) & row, row) & each(1);
            mark |= equal(_mm256_shuffle_epi8(twos, bytes) & row, row) & each(2);
            mark |= equal(bytes, each(' ')) & each(MARK_SPACE);
            _mm256_storeu_si256((__m256i *)marks, mark);
            leads[block] |= top_bits(bytes & _mm256_add_epi8(bytes, bytes)) << half;
        }
    }
}

AVX2 static void find_starts(const uint8_t *marks, size_t blocks, uint64_t *starts) {
    __m256i class = each(MARK_CLASS), none = each(0);
    for (size_t block = 0; block < blocks; block++) {
        starts[block] = 0;
        for (int half = 0; half < 64; half += 32, marks += 32) {
            __m256i before = load(marks - 1), here = load(marks), after = load(marks + 1);
            __m256i changes = ~equal(before & class, here & class);
            __m256i takes_space = equal(before, each(MARK_SPACE));
            __m256i ends_white =
                equal(here & each(MARK_CLASS | MARK_WIDE), none) & ~equal(after & class, none);
            starts[block] |= top_bits((changes & ~takes_space) | ends_white | here) << half;
        }
    }
}

// Writes 16 positions whether or not there are that many: a loop of unknown length would be
// mispredicted once a block.
AVX2 static size_t list_bits(const uint64_t *bits, size_t blocks, uint32_t base,
                             uint32_t *positions) {
    uint32_t *next = positions;
    for (size_t block = 0; block < blocks; block++, base += 64) {
        uint64_t left = bits[block];
        uint32_t *out = next;
        next += _mm_popcnt_u64(left);
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++, left = _blsr_u64(left))
            *out++ = base + _tzcnt_u64(left);
        while (left)
#pragma GCC unroll 8
            for (int i = 0; i < 8; i++, left = _blsr_u64(left))
                *out++ = base + _tzcnt_u64(left);
    }
    return next - positions;
}

AVX2 ALWAYS_INLINE int32_t lowest_key(const lane *lane) {
    const int32_t *keys = lane->keys;
    __m256i eight = _mm256_min_epi32(_mm256_min_epi32(load(keys), load(keys + 8)),
                                     _mm256_min_epi32(load(keys + 16), load(keys + 24)));
    __m128i four = _mm_min_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    __m128i two = _mm_min_epi32(four, _mm_shuffle_epi32(four, 0x4E));
    return _mm_cvtsi128_si32(_mm_min_epi32(two, _mm_shuffle_epi32(two, 0xB1)));
}

AVX2 static void run_lanes(const merges *merges, lane **lanes, size_t count) {
    run_lanes_with(lowest_key, merges, lanes, count);
}

const kernels avx2_kernels = {classify, find_starts, list_bits, run_lanes};
#endif
