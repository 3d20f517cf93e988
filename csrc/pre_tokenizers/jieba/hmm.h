// The twin of reference/algorithms/jieba_hmm.py.
#ifndef TM_JIEBA_HMM_H
#define TM_JIEBA_HMM_H

#include "runtime/bits.h"

enum { FIRST_HAN = 0x4E00, HAN_COUNT = 0x9FD6 - FIRST_HAN };

// Tags are in the order B, M, E, S.
enum { TAGS = 4 };

typedef struct {
    const double *start;       // for each tag
    const double *transitions; // by the tag before, and then by the tag
    const double *emissions;   // by the character from FIRST_HAN, and then by the tag
} hmm;

ALWAYS_INLINE bool is_han(uint32_t code) {
    return code - FIRST_HAN < HAN_COUNT;
}

// Sets ends_word[i] to 1 or 0 for each of one or more Han characters.
void guess_words(const hmm *hmm, const uint16_t *codes, size_t count, uint8_t *ends_word);

#endif
