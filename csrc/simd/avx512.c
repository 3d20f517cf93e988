// The kernels for x86-64 processors with AVX-512 up to VBMI2. One vector holds a block of the text.
#include "pre_tokenizers/by_class.h"
#include "pre_tokenizers/cl100k/starts.h"
#include "simd/avx2.h"

#ifdef IS_X86_64
#include <immintrin.h>

#define AVX512 TARGET("avx512f,avx512bw,avx512vbmi,avx512vbmi2,popcnt")

AVX512 ALWAYS_INLINE __m512i load(const void *from) {
    return _mm512_loadu_si512(from);
}

AVX512 ALWAYS_INLINE __m512i each(uint8_t byte) {
    return _mm512_set1_epi8((char)byte);
}

// One shuffle looks up all of ASCII. The bytes of wide characters are marked again later.
AVX512 static void classify(const by_class *splitter, const uint8_t *text, size_t blocks,
                            uint8_t *marks, uint64_t *leads) {
    __m512i low = load(splitter->byte_marks), high = load(splitter->byte_marks + 64);
    for (size_t block = 0; block < blocks; block++, text += 64, marks += 64) {
        __m512i bytes = load(text);
        _mm512_storeu_si512(marks, _mm512_permutex2var_epi8(low, bytes, high));
        leads[block] = _mm512_cmpge_epu8_mask(bytes, each(0xC0));
    }
}

AVX512 static void find_starts(const uint8_t *marks, size_t blocks, uint64_t *starts) {
    for (size_t block = 0; block < blocks; block++, marks += 64) {
        __m512i before = load(marks - 1), here = load(marks), after = load(marks + 1);
        uint64_t changes = _mm512_test_epi8_mask(_mm512_xor_si512(before, here), each(MARK_CLASS));
        uint64_t takes_space = _mm512_cmpeq_epi8_mask(before, each(MARK_SPACE));
        uint64_t ends_white = _mm512_testn_epi8_mask(here, each(MARK_CLASS | MARK_WIDE)) &
                              _mm512_test_epi8_mask(after, each(MARK_CLASS));
        starts[block] = (changes & ~takes_space) | ends_white | _mm512_movepi8_mask(here);
    }
}

AVX512 ALWAYS_INLINE void write_32(__m256i places, uint32_t base, uint32_t *out) {
    __m512i low = _mm512_cvtepu8_epi32(_mm256_castsi256_si128(places));
    __m512i high = _mm512_cvtepu8_epi32(_mm256_extracti128_si256(places, 1));
    _mm512_storeu_si512(out, _mm512_add_epi32(low, _mm512_set1_epi32((int)base)));
    _mm512_storeu_si512(out + 16, _mm512_add_epi32(high, _mm512_set1_epi32((int)base)));
}

// Of the bytes 0 .. 63, one instruction keeps those whose bit is set.
AVX512 static size_t list_bits(const uint64_t *bits, size_t blocks, uint32_t base,
                               uint32_t *positions) {
    uint8_t every_place[64];
    for (int place = 0; place < 64; place++)
        every_place[place] = place;
    uint32_t *next = positions;
    for (size_t block = 0; block < blocks; block++, base += 64) {
        __m512i places = _mm512_maskz_compress_epi8(bits[block], load(every_place));
        size_t count = _mm_popcnt_u64(bits[block]);
        write_32(_mm512_castsi512_si256(places), base, next);
        if (UNLIKELY(count > 32))
            write_32(_mm512_extracti64x4_epi64(places, 1), base, next + 32);
        next += count;
    }
    return next - positions;
}

AVX512 ALWAYS_INLINE uint64_t between(const uint8_t *block, uint8_t lowest, uint8_t highest) {
    return _mm512_cmple_epu8_mask(_mm512_sub_epi8(load(block), each(lowest)),
                                  each(highest - lowest));
}

AVX512 static void find_cl100k_starts(const cl100k *splitter, substring text, size_t size,
                                      window_bits *bits) {
    find_cl100k_starts_with(between, splitter, text, size, bits);
}

const kernels avx512_kernels = {classify,       find_starts, list_bits,      find_cl100k_starts,
                                avx2_run_lanes, avx2_hash,   avx2_copy_known};
#endif
