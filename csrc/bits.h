// Unaligned loads, bit sets, hashing and UTF-8.
#ifndef TM_BITS_H
#define TM_BITS_H

#include <string.h>

#include "allocate.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the core is for little-endian machines");

enum { CODE_POINTS = 0x110000 };

ALWAYS_INLINE uint64_t load64(const void *from) {
    uint64_t value;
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
    __uint128_t product = (__uint128_t)(a ^ 0x9E3779B97F4A7C15) * (b ^ 0xC2B2AE3D27D4EB4F);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// Scales a 32-bit hash to the range 0 .. size - 1, with no division.
ALWAYS_INLINE uint32_t scale(uint32_t hash, uint32_t size) {
    return (uint64_t)hash * size >> 32;
}

typedef struct {
    uint32_t code, width;
} character;

// Texts are valid UTF-8. If one is not, the result is still a code point and within `room`.
ALWAYS_INLINE character read_character(const uint8_t *at, size_t room) {
    uint32_t lead = at[0];
    if (lead < 0xC0)
        return (character){lead, 1};
    if (lead < 0xE0 && room >= 2)
        return (character){(lead & 0x1F) << 6 | (at[1] & 0x3F), 2};
    if (lead < 0xF0 && room >= 3)
        return (character){(lead & 0x0F) << 12 | (at[1] & 0x3F) << 6 | (at[2] & 0x3F), 3};
    if (room < 4)
        return (character){lead, 1};
    uint32_t code = (lead & 7) << 18 | (at[1] & 0x3F) << 12 | (at[2] & 0x3F) << 6 | (at[3] & 0x3F);
    return (character){smaller(code, CODE_POINTS - 1), 4};
}

ALWAYS_INLINE bool continues_character(uint8_t byte) {
    return (byte & 0xC0) == 0x80;
}

#endif
