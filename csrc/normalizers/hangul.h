// The twin of reference/unicode/hangul.py.
#ifndef TM_HANGUL_H
#define TM_HANGUL_H

#include "runtime/allocate.h"

enum { FIRST_SYLLABLE = 0xAC00, FIRST_LEAD = 0x1100, FIRST_VOWEL = 0x1161, FIRST_TRAIL = 0x11A8 };
enum { LEADS = 19, VOWELS = 21, TRAILS = 27, ENDINGS = 1 + TRAILS, MOST_JAMO = 3 };

ALWAYS_INLINE bool is_syllable(uint32_t code) {
    return code - FIRST_SYLLABLE < LEADS * VOWELS * ENDINGS;
}

// Returns how many jamo it has.
ALWAYS_INLINE size_t decompose_syllable(uint32_t code, uint32_t jamo[MOST_JAMO]) {
    uint32_t opening = (code - FIRST_SYLLABLE) / ENDINGS,
             ending = (code - FIRST_SYLLABLE) % ENDINGS;
    jamo[0] = FIRST_LEAD + opening / VOWELS;
    jamo[1] = FIRST_VOWEL + opening % VOWELS;
    jamo[2] = FIRST_TRAIL + ending - 1;
    return ending ? 3 : 2;
}

// 0 if the two make none.
ALWAYS_INLINE uint32_t composite_syllable(uint32_t first, uint32_t second) {
    uint32_t lead = first - FIRST_LEAD, vowel = second - FIRST_VOWEL, trail = second - FIRST_TRAIL;
    if (lead < LEADS && vowel < VOWELS)
        return FIRST_SYLLABLE + (lead * VOWELS + vowel) * ENDINGS;
    bool is_open = is_syllable(first) && (first - FIRST_SYLLABLE) % ENDINGS == 0;
    return is_open && trail < TRAILS ? first + 1 + trail : 0;
}

#endif
