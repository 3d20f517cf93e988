// The class of each character of a text. The twin of reference/patterns/alphabet.py.
#ifndef TM_PATTERN_CLASSES_H
#define TM_PATTERN_CLASSES_H

#include "runtime/tables.h"

enum { CLASS_PAGE = 64 }; // the code points that differ only in their last byte of UTF-8

// One bit for each of eight bytes: its highest.
ALWAYS_INLINE uint64_t top_bits(uint64_t bytes) {
    return (bytes & 0x8080808080808080) * 0x0002040810204081 >> 56;
}

// Most pages of code points are of one class, and those share their memory.
typedef struct {
    uint16_t page_of[CODE_POINTS / CLASS_PAGE];
    // The same by a character's first byte and the low bits of the next, unless it has four bytes.
    // One of fewer than three bytes has a page of its own class, so the third does not matter.
    uint16_t page_by_bytes[0xF0][64];
    uint8_t *pages;
    uint8_t ascii[128];
} class_table;

// Tables: run_starts, rising from 0, and run_classes, for the runs of code points of one class.
tm_status read_class_table(class_table *table, tables *tables, uint32_t class_count);
void class_table_free(class_table *table);

// Lists the place and the class of each character that starts in text[from .. stop], and returns
// how many there are.
size_t classify_text(const class_table *table, const uint8_t *text, uint32_t from, uint32_t stop,
                     uint32_t length, uint32_t *places, uint8_t *classes);

#endif
