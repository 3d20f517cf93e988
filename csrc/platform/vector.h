// A vector of 16 bytes, which every processor that we build for has in its base instruction set.
//
// `(vector){low, high}` makes one from its two 64-bit halves, and HALF reads or writes one of them.
// Use no operator on a vector: Microsoft's compiler has none.
#ifndef TM_VECTOR_H
#define TM_VECTOR_H

#include <string.h>

#include "platform/compiler.h"

#ifdef __GNUC__ // ---- GCC and Clang

typedef uint64_t vector __attribute__((vector_size(16)));
typedef uint8_t vector_of_bytes __attribute__((vector_size(16)));

#define HALF(of, which) (of)[which]
#define AS_SSE(of) ((__m128i)(of))

ALWAYS_INLINE vector vector_and(vector a, vector b) {
    return a & b;
}

ALWAYS_INLINE vector vector_or(vector a, vector b) {
    return a | b;
}

// These two give 255 for each byte that passes the test, and 0 for the others.
ALWAYS_INLINE vector bytes_equal_to(vector bytes, uint8_t byte) {
    return (vector)((vector_of_bytes)bytes == byte);
}

ALWAYS_INLINE vector bytes_at_most(vector bytes, uint8_t most) {
    return (vector)((vector_of_bytes)bytes <= most);
}

// Reads eight numbers, and gives the low and the high 16 bits of each.
ALWAYS_INLINE void split_numbers(const uint32_t *numbers, vector *lows, vector *highs) {
    typedef uint32_t wide __attribute__((vector_size(32)));
    typedef uint16_t narrow __attribute__((vector_size(16)));
    wide eight;
    memcpy(&eight, numbers, sizeof eight);
    *lows = (vector) __builtin_convertvector(eight, narrow);
    *highs = (vector) __builtin_convertvector(eight >> 16, narrow);
}

#else // ---- Microsoft's compiler

typedef union {
    uint64_t halves[2];
    __m128i sse;
} vector;

#define HALF(of, which) (of).halves[which]
#define AS_SSE(of) (of).sse

ALWAYS_INLINE vector vector_and(vector a, vector b) {
    return (vector){.sse = _mm_and_si128(a.sse, b.sse)};
}

ALWAYS_INLINE vector vector_or(vector a, vector b) {
    return (vector){.sse = _mm_or_si128(a.sse, b.sse)};
}

ALWAYS_INLINE vector bytes_equal_to(vector bytes, uint8_t byte) {
    return (vector){.sse = _mm_cmpeq_epi8(bytes.sse, _mm_set1_epi8((char)byte))};
}

ALWAYS_INLINE vector bytes_at_most(vector bytes, uint8_t most) {
    __m128i capped = _mm_min_epu8(bytes.sse, _mm_set1_epi8((char)most));
    return (vector){.sse = _mm_cmpeq_epi8(bytes.sse, capped)};
}

// Packing clamps to 16 signed bits, so the shift fills in the sign to leave nothing to clamp.
ALWAYS_INLINE __m128i pack_highs(__m128i first, __m128i second) {
    return _mm_packs_epi32(_mm_srai_epi32(first, 16), _mm_srai_epi32(second, 16));
}

ALWAYS_INLINE void split_numbers(const uint32_t *numbers, vector *lows, vector *highs) {
    __m128i first = _mm_loadu_si128((const __m128i *)numbers);
    __m128i second = _mm_loadu_si128((const __m128i *)(numbers + 4));
    lows->sse = pack_highs(_mm_slli_epi32(first, 16), _mm_slli_epi32(second, 16));
    highs->sse = pack_highs(first, second);
}

#endif
#endif
