// The twin of reference/algorithms/split.py, without a regular expression.
//
// Contractions aside, whether a word starts at a byte depends only on the classes of that byte and
// of its two neighbours. So each byte of a window of text gets a mark that holds its class, and
// vector compares find the starts.
//
// Tables: classes, a tm_class for each code point; numbers, a tm_number_rule; contractions.
#ifndef TM_BY_CLASS_H
#define TM_BY_CLASS_H

#include "pre_tokenizers/splitter.h"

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

typedef struct by_class {
    stage base;
    const uint8_t *classes;
    tm_number_rule numbers;
    bool contractions;
    uint8_t byte_marks[256];
    // The classes of ASCII as two bit planes, for a shuffle that has only 16 entries: bit `high` of
    // columns[plane][low] is that plane's bit of the class of the byte 16 * high + low.
    uint8_t columns[2][16];
} by_class;

// Corrects the starts of a window in which numbers are set apart. In by_class_numbers.c.
void set_numbers_apart(const uint8_t *text, const uint8_t *marks, size_t size, uint64_t *starts);

#endif
