// Looking up a whole word: a hash table from some strings to their pieces.
#ifndef TM_WORD_TABLE_H
#define TM_WORD_TABLE_H

#include "runtime/tables.h"

// A slot has a word's index in its low 24 bits. The rest is more of the word's hash, so that a word
// which is not there seldom costs more than that one load.
typedef struct {
    strings words;
    const uint32_t *pieces; // one for each word; if NULL, a word's piece is its index
    uint32_t *slots, slot_count;
} word_table;

// Reads the two tables with these names, and adds every word. Free it whatever the status.
tm_status word_table_build(word_table *table, tables *tables, const char *words,
                           const char *pieces);
void word_table_free(word_table *table);

// The same in steps. A word that is added twice has its last index.
tm_status word_table_init(word_table *table, strings words, const uint32_t *pieces);
void add_word(word_table *table, uint32_t index);
void add_words(word_table *table); // all of them

// Reads each byte once or twice, with no loop for a short word.
ALWAYS_INLINE uint64_t hash_word(const uint8_t *bytes, size_t length) {
    if (length >= 8) {
        uint64_t hash = length;
        for (size_t at = 0; at + 16 < length; at += 8)
            hash = mix(hash, load64(bytes + at));
        return mix(hash ^ load64(bytes + (length > 16 ? length - 16 : 0)),
                   load64(bytes + length - 8));
    }
    if (length >= 4)
        return mix(load32(bytes) | (uint64_t)load32(bytes + length - 4) << 32, length);
    return length ? mix(bytes[0] | bytes[length / 2] << 8 | bytes[length - 1] << 16, length) : 0;
}

ALWAYS_INLINE uint32_t *home_of_word(const word_table *table, uint64_t hash) {
    return &table->slots[scale(hash >> 32, table->slot_count)];
}

// A word that is there takes three loads in a row. This asks for each, for all the words in turn.
void prefetch_words(const word_table *table, const uint64_t *hashes, size_t count);

// These give NO_PIECE if the table lacks the word.
uint32_t find_hashed_word(const word_table *table, substring word, uint64_t hash);

static inline uint32_t find_word(const word_table *table, const uint8_t *bytes, size_t length) {
    return find_hashed_word(table, (substring){bytes, length}, hash_word(bytes, length));
}

#endif
