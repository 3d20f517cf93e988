// Unaligned loads, bit sets and hashing.
#ifndef TM_BITS_H
#define TM_BITS_H

#include <string.h>

#include "runtime/allocate.h"

ALWAYS_INLINE uint64_t load64(const void *from) {
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

ALWAYS_INLINE uint32_t load32(const void *from) {
    uint32_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

ALWAYS_INLINE bool has_bit(const uint64_t *bits, size_t i) {
    return bits[i / 64] >> i % 64 & 1;
}

ALWAYS_INLINE void set_bit(uint64_t *bits, size_t i) {
    bits[i / 64] |= (uint64_t)1 << i % 64;
}

ALWAYS_INLINE void clear_bit(uint64_t *bits, size_t i) {
    bits[i / 64] &= ~((uint64_t)1 << i % 64);
}

// One wide multiplication, with its halves folded together.
ALWAYS_INLINE uint64_t mix(uint64_t a, uint64_t b) {
    wide_product product = multiply_wide(a ^ 0x9E3779B97F4A7C15, b ^ 0xC2B2AE3D27D4EB4F);
    return product.low ^ product.high;
}

// Scales a 32-bit hash to the range 0 .. size - 1, with no division.
ALWAYS_INLINE uint32_t scale(uint32_t hash, uint32_t size) {
    return (uint64_t)hash * size >> 32;
}

#endif
