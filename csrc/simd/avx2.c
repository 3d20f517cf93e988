// The kernels for x86-64 processors with AVX2, BMI2 and AES.
#include "simd/avx2.h"
#include "models/merging/lanes.h"
#include "pre_tokenizers/by_class.h"
#include "pre_tokenizers/cl100k/starts.h"
#include "runtime/word_lookup.h"

#ifdef IS_X86_64
#include <immintrin.h>

#define AVX2 TARGET("avx2,aes,bmi,bmi2,lzcnt,popcnt")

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

AVX2 ALWAYS_INLINE __m256i both(__m256i a, __m256i b) {
    return _mm256_and_si256(a, b);
}

AVX2 ALWAYS_INLINE __m256i either(__m256i a, __m256i b) {
    return _mm256_or_si256(a, b);
}

AVX2 ALWAYS_INLINE __m256i without(__m256i a, __m256i b) {
    return _mm256_andnot_si256(b, a);
}

AVX2 ALWAYS_INLINE uint64_t top_bits(__m256i bytes) {
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

// A shuffle looks up 16 entries, and ASCII has 128. So the low half of a byte looks up a set of
// eight bits, and the high half picks one of them. That is done for each bit of the class.
AVX2 static void classify(const by_class *splitter, const uint8_t *text, size_t blocks,
                          uint8_t *marks, uint64_t *leads) {
    static const uint8_t row_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    __m256i rows = load_twice(row_bits);
    __m256i ones = load_twice(splitter->columns[0]), twos = load_twice(splitter->columns[1]);
    for (size_t block = 0; block < blocks; block++) {
        leads[block] = 0;
        for (int half = 0; half < 64; half += 32, text += 32, marks += 32) {
            __m256i bytes = load(text);
            __m256i row = _mm256_shuffle_epi8(rows, both(_mm256_srli_epi16(bytes, 4), each(15)));
            __m256i has_one = equal(both(_mm256_shuffle_epi8(ones, bytes), row), row);
            __m256i has_two = equal(both(_mm256_shuffle_epi8(twos, bytes), row), row);
            __m256i mark = either(both(has_one, each(1)), both(has_two, each(2)));
            mark = either(mark, both(equal(bytes, each(' ')), each(MARK_SPACE)));
            _mm256_storeu_si256((__m256i *)marks, mark);
            leads[block] |= top_bits(both(bytes, _mm256_add_epi8(bytes, bytes))) << half;
        }
    }
}

AVX2 static void find_starts(const uint8_t *marks, size_t blocks, uint64_t *starts) {
    __m256i class = each(MARK_CLASS), none = each(0);
    for (size_t block = 0; block < blocks; block++) {
        starts[block] = 0;
        for (int half = 0; half < 64; half += 32, marks += 32) {
            __m256i before = load(marks - 1), here = load(marks), after = load(marks + 1);
            __m256i same_class = equal(both(before, class), both(here, class));
            __m256i goes_on = either(same_class, equal(before, each(MARK_SPACE)));
            __m256i is_white = equal(both(here, each(MARK_CLASS | MARK_WIDE)), none);
            __m256i ends_white = without(is_white, equal(both(after, class), none));
            uint32_t no_start = top_bits(without(goes_on, either(ends_white, here)));
            starts[block] |= (uint64_t)~no_start << half;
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
        UNROLL(16)
        for (int i = 0; i < 16; i++, left = _blsr_u64(left))
            *out++ = base + _tzcnt_u64(left);
        while (left) {
            UNROLL(8)
            for (int i = 0; i < 8; i++, left = _blsr_u64(left))
                *out++ = base + _tzcnt_u64(left);
        }
    }
    return next - positions;
}

AVX2 ALWAYS_INLINE uint64_t between(const uint8_t *block, uint8_t lowest, uint8_t highest) {
    uint64_t bits = 0;
    for (int half = 0; half < 64; half += 32) {
        __m256i bytes = load(block + half);
        // Only signed bytes can be compared, so the range is moved to start at the least of them.
        __m256i moved = _mm256_add_epi8(bytes, each(0x80 - lowest));
        bits |=
            top_bits(lowest == highest ? equal(bytes, each(lowest))
                                       : _mm256_cmpgt_epi8(each(0x81 + highest - lowest), moved))
            << half;
    }
    return bits;
}

AVX2 static void find_cl100k_starts(const cl100k *splitter, substring text, size_t size,
                                    window_bits *bits) {
    find_cl100k_starts_with(between, splitter, text, size, bits);
}

AVX2 ALWAYS_INLINE int32_t lowest_key(const lane *lane) {
    const int32_t *keys = lane->keys;
    __m256i eight = _mm256_min_epi32(_mm256_min_epi32(load(keys), load(keys + 8)),
                                     _mm256_min_epi32(load(keys + 16), load(keys + 24)));
    __m128i four = _mm_min_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    __m128i two = _mm_min_epi32(four, _mm_shuffle_epi32(four, 0x4E));
    return _mm_cvtsi128_si32(_mm_min_epi32(two, _mm_shuffle_epi32(two, 0xB1)));
}

AVX2 void avx2_run_lanes(const merges *merges, lane *lanes, size_t count) {
    run_lanes_with(lowest_key, merges, lanes, count);
}

// After two rounds of AES, every byte has had a say in every other.
AVX2 uint32_t avx2_hash(word_key key) {
    __m128i none = _mm_setzero_si128();
    return _mm_cvtsi128_si32(_mm_aesenc_si128(_mm_aesenc_si128(AS_SSE(key), none), none));
}

// Compares both keys of the line at once, in halves.
AVX2 ALWAYS_INLINE const word_key *either_value(const cache_line *line, const word_key *key) {
    enum { FIRST = offsetof(cache_line, values[0]), SECOND = offsetof(cache_line, values[1]) };
    static const uint8_t offsets[16] = {[3] = FIRST,   [7] = FIRST,   [11] = FIRST, [12] = SECOND,
                                        [13] = SECOND, [14] = SECOND, [15] = FIRST};
    __m256i same = _mm256_cmpeq_epi64(load_twice(key), load(line->keys));
    size_t offset = offsets[(unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(same))];
    const word_key *value = (const word_key *)((const char *)line + offset);
    if (!value)
        UNREACHABLE();
    return offset ? value : NULL;
}

AVX2 ALWAYS_INLINE void widen(const word_key *value, uint32_t *out) {
    _mm256_storeu_si256((__m256i *)out, _mm256_cvtepu16_epi32(AS_SSE(*value)));
}

AVX2 void avx2_copy_known(const word_cache *cache, lookup *lookup) {
    copy_known_with((key_operations){avx2_hash, either_value, widen}, cache, lookup);
}

const kernels avx2_kernels = {classify,       find_starts, list_bits,      find_cl100k_starts,
                              avx2_run_lanes, avx2_hash,   avx2_copy_known};
#endif
