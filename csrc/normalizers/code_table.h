// A 16-bit entry for each code point, in little memory. Most entries are 0.
//
// Code points go in blocks of 64, and all the blocks that hold only zeros are one and the same.
#ifndef TM_CODE_TABLE_H
#define TM_CODE_TABLE_H

#include "runtime/tables.h"

enum { CODES_IN_BLOCK = 64 };

typedef struct {
    uint16_t *blocks, *entries;
} code_table;

// Reads triples of 32-bit numbers: the start of a range, its end, and an entry. Where ranges
// overlap, the bits of their entries add up. No entry may exceed `most`.
tm_status read_code_table(code_table *table, tables *tables, const char *name, size_t most);
void free_code_table(code_table *table);

ALWAYS_INLINE uint16_t entry_for(const code_table *table, uint32_t code) {
    size_t block = table->blocks[code / CODES_IN_BLOCK];
    return table->entries[block * CODES_IN_BLOCK + code % CODES_IN_BLOCK];
}

#endif
