// GPT-2's splitting, in a text whose numbers have been taken out first.
//
// Two things change. A number starts a word even after a space. And the whitespace before it ends
// its part of the text, so it does not give up its last character.
#include "pre_tokenizers/by_class.h"

#define LOW_BITS 0x0101010101010101

// A low bit in each of the eight bytes whose mark has the class.
ALWAYS_INLINE uint64_t of_class(const uint8_t *marks, tm_class class) {
    uint64_t differences = load64(marks) ^ class * LOW_BITS;
    return ~(differences | differences >> 1) & LOW_BITS;
}

static bool has_number(const uint8_t *marks) {
    uint64_t found = 0;
    for (int i = 0; i < 64; i += 8)
        found |= of_class(marks + i, TM_NUMBER);
    return found;
}

static void rejoin_whitespace(const uint8_t *text, const uint8_t *marks, size_t end,
                              uint64_t *starts) {
    while (end && continues_character(text[--end])) {
    }
    if (end && (marks[end - 1] & MARK_CLASS) == TM_WHITESPACE)
        clear_bit(starts, end);
}

void set_numbers_apart(const uint8_t *text, const uint8_t *marks, size_t size, uint64_t *starts) {
    for (size_t block = 0; block < size; block += 64) {
        if (!has_number(marks + block))
            continue;
        uint64_t found = 0;
        for (size_t at = block; at < smaller(block + 64, size); at += 8) {
            uint64_t bytes = 0, numbers = of_class(marks + at, TM_NUMBER);
            if (LIKELY(size - at >= 8)) {
                bytes = load64(text + at);
            } else {
                memcpy(&bytes, text + at, size - at);
                numbers &= ((uint64_t)1 << 8 * (size - at)) - 1;
            }
            numbers &= ~(bytes >> 7) | bytes >> 6; // only a character's first byte
            found |= numbers * 0x0102040810204080 >> 56 << at % 64;
            numbers &=
                of_class(marks + at - 1, TM_WHITESPACE) & of_class(marks + at - 2, TM_WHITESPACE);
            for (; numbers; numbers &= numbers - 1)
                rejoin_whitespace(text, marks, at + trailing_zeros64(numbers) / 8, starts);
        }
        starts[block / 64] |= found;
    }
}
