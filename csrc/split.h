// The twin of reference/algorithms/split.py, without a regular expression.
//
// Contractions aside, whether a word starts at a byte depends only on the classes of that byte and
// of its two neighbours. So each byte of a window of text gets a mark that holds its class, and
// vector compares find the starts.
#ifndef TM_SPLIT_H
#define TM_SPLIT_H

#include "bits.h"
#include "cpu.h"

enum { WINDOW = 4096 };

enum {
    MARK_CLASS = 3,    // a tm_class
    MARK_SPACE = 4,    // U+0020, which joins the word after it
    MARK_WIDE = 8,     // part of a character of several bytes
    MARK_START = 0x80, // a word starts here, whatever the neighbours
};

ALWAYS_INLINE bool starts_word(uint8_t before, uint8_t here, uint8_t after) {
    bool changes = (before ^ here) & MARK_CLASS;
    bool ends_white = !(here & (MARK_CLASS | MARK_WIDE)) & !!(after & MARK_CLASS);
    return (changes & (before != MARK_SPACE)) | ends_white | (here >= MARK_START);
}

// A set of pairs of bytes.
typedef struct {
    uint64_t bits[256 * 256 / 64];
} byte_pairs;

ALWAYS_INLINE size_t byte_pair(uint8_t first, uint8_t second) {
    return second << 8 | first;
}

// Whether numbers are cut out before the rules apply, so that each stretch between is a text.
typedef enum { NUMBERS_AS_WORDS, NUMBERS_APART, EACH_NUMBER_APART } number_rule;

typedef struct splitter {
    const kernels *kernels;
    const uint8_t *classes;
    bool latin1;
    uint8_t byte_marks[256];
    uint8_t columns[2][16]; // [b][low] has bit `high` set if bit b of that ASCII byte's class is
    // The pairs that some merge joins. Between any others a word falls into independent parts, and
    // before a non-ASCII character it is cut there: in Chinese, parts recur and whole words do not.
    const byte_pairs *joined; // NULL for no such cuts
    number_rule numbers;
    bool ignores_contractions;
} splitter;

typedef struct {
    uint8_t marks[64 + WINDOW + 64];
    uint32_t bounds[WINDOW + 32];
} split_scratch;

void splitter_init(splitter *splitter, const kernels *kernels, const uint8_t *classes, bool latin1,
                   const byte_pairs *joined);

// Finds at least one word from `from`, which is a word's start and before `length`, and returns how
// many. Word i is text[bounds[i] .. bounds[i + 1]].
size_t split_window(const splitter *splitter, split_scratch *scratch, const uint8_t *text,
                    uint32_t from, uint32_t length);

// Corrects the starts of a window in which numbers are set apart. In split_numbers.c.
void set_numbers_apart(number_rule rule, const uint8_t *text, const uint8_t *marks, size_t size,
                       uint64_t *starts);

#endif
