// The patterns of cl100k, o200k and DeepSeek, without a regular expression.
//
// starts.h finds nearly all words with operations on bits, 64 bytes at a time. It marks the few
// places that it is in doubt about, and there cl100k.c has match.c take one word at a time.
//
// Tables: classes, with the TM_IS_ flags of each code point; digits, the most in one word; by_case,
// for o200k's words; for those, contractions; whole_at_end, for tiktoken's `\s++$`; and by_script,
// for DeepSeek's three splits.
#ifndef TM_CL100K_H
#define TM_CL100K_H

#include "pre_tokenizers/splitter.h"

typedef struct cl100k {
    stage base;
    const uint8_t *classes;
    uint32_t digits;
    bool by_case, by_script, contractions, whole_at_end;
} cl100k;

// A bit for each byte of a window.
typedef struct window_bits {
    uint64_t starts[WINDOW / 64], doubts[WINDOW / 64];
} window_bits;

ALWAYS_INLINE bool is_newline(uint8_t byte) {
    return byte == '\r' || byte == '\n';
}

// Where the word that starts at `at` ends.
size_t match_word(const cl100k *splitter, segment text, size_t at);

// Whether the apostrophe at `at` starts 's, 're or the like.
bool starts_contraction(segment text, size_t at);

#endif
