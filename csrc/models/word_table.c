#include "models/word_table.h"

#define EMPTY UINT32_MAX
#define INDEX_BITS (MOST_PIECES - 1u)

// The slot of the word that is spelled so, or else the empty one where it would go.
ALWAYS_INLINE uint32_t *slot_for(const word_table *table, substring wanted, uint64_t hash) {
    uint32_t *slot = home_of_word(table, hash);
    for (; *slot != EMPTY; slot = slot > table->slots ? slot - 1 : slot + table->slot_count - 1) {
        if ((*slot ^ (uint32_t)hash) & ~INDEX_BITS)
            continue;
        substring word = string_at(table->words, *slot & INDEX_BITS);
        if (word.length == wanted.length && !memcmp(word.bytes, wanted.bytes, word.length))
            break;
    }
    return slot;
}

// The index that the word's home holds, if that may be the word's own, or else 0.
ALWAYS_INLINE uint32_t likely_index(const word_table *table, uint64_t hash) {
    uint32_t slot = *home_of_word(table, hash);
    bool may_be_it = !((slot ^ (uint32_t)hash) & ~INDEX_BITS) & (slot != EMPTY);
    return slot & INDEX_BITS & -(uint32_t)may_be_it;
}

void prefetch_words(const word_table *table, const uint64_t *hashes, size_t count) {
    if (!table->words.count)
        return;
    for (size_t i = 0; i < count; i++)
        PREFETCH(home_of_word(table, hashes[i]));
    for (size_t i = 0; i < count; i++)
        PREFETCH(&table->words.offsets[likely_index(table, hashes[i])]);
    for (size_t i = 0; i < count; i++)
        PREFETCH(string_at(table->words, likely_index(table, hashes[i])).bytes);
}

uint32_t find_hashed_word(const word_table *table, substring word, uint64_t hash) {
    uint32_t slot = *slot_for(table, word, hash), index = slot & INDEX_BITS;
    return slot == EMPTY ? NO_PIECE : table->pieces ? table->pieces[index] : index;
}

void add_word(word_table *table, uint32_t index) {
    substring word = string_at(table->words, index);
    uint64_t hash = hash_word(word.bytes, word.length);
    *slot_for(table, word, hash) = ((uint32_t)hash & ~INDEX_BITS) | index;
}

void add_words(word_table *table) {
    enum { AHEAD = 16 };
    for (uint32_t index = 0; index < table->words.count; index++) {
        substring later = string_at(table->words, smaller(index + AHEAD, table->words.count - 1));
        PREFETCH(home_of_word(table, hash_word(later.bytes, later.length)));
        add_word(table, index);
    }
}

tm_status word_table_init(word_table *table, strings words, const uint32_t *pieces) {
    if (words.count >= MOST_PIECES)
        return TM_BAD_MODEL;
    *table = (word_table){words, pieces, NULL, 3 * words.count + 1};
    if (!(table->slots = allocate(table->slot_count, sizeof *table->slots)))
        return TM_NO_MEMORY;
    memset(table->slots, 0xFF, table->slot_count * sizeof *table->slots);
    return TM_OK;
}

tm_status word_table_build(word_table *table, tables *tables, const char *words,
                           const char *pieces) {
    uint32_t count;
    strings list = read_strings(tables, words);
    const uint32_t *numbers = read_pieces(tables, pieces, &count);
    require(tables, count == list.count);
    TRY(tables_checked(tables));
    TRY(word_table_init(table, list, numbers));
    add_words(table);
    return TM_OK;
}

void word_table_free(word_table *table) {
    tm_free(table->slots);
}
