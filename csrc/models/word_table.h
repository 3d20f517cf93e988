// Looking up a whole word: a hash table from some strings to their pieces.
#ifndef TM_WORD_TABLE_H
#define TM_WORD_TABLE_H

#include "runtime/tables.h"

typedef struct {
    strings words;
    const uint32_t *pieces; // one for each word
    uint32_t *slots, slot_count;
} word_table;

// Reads the two tables with these names. Free the word table whatever the status.
tm_status word_table_build(word_table *table, tables *tables, const char *words,
                           const char *pieces);
void word_table_free(word_table *table);

// NO_PIECE if the table lacks the word.
uint32_t find_word(const word_table *table, const uint8_t *bytes, size_t length);

#endif
