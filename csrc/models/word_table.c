#include "models/word_table.h"

#define EMPTY UINT32_MAX

// The slot with the index of the word that is spelled so, or else the empty one where it would go.
static uint32_t *slot_for(const word_table *table, const uint8_t *bytes, size_t length) {
    uint64_t hash = length, rest = 0;
    size_t at = 0;
    for (; length - at >= 8; at += 8)
        hash = mix(hash, load64(bytes + at));
    for (; at < length; at++)
        rest = rest << 8 | bytes[at];
    for (uint32_t slot = scale(mix(hash, rest), table->slot_count);;) {
        if (table->slots[slot] == EMPTY)
            return &table->slots[slot];
        substring word = string_at(table->words, table->slots[slot]);
        if (word.length == length && !memcmp(word.bytes, bytes, length))
            return &table->slots[slot];
        slot = slot + 1 < table->slot_count ? slot + 1 : 0;
    }
}

uint32_t find_word(const word_table *table, const uint8_t *bytes, size_t length) {
    uint32_t index = *slot_for(table, bytes, length);
    return index == EMPTY ? NO_PIECE : table->pieces[index];
}

tm_status word_table_build(word_table *table, tables *tables, const char *words,
                           const char *pieces) {
    uint32_t count;
    table->words = read_strings(tables, words);
    table->pieces = read_pieces(tables, pieces, &count);
    require(tables, count == table->words.count);
    TRY(tables_checked(tables));
    table->slot_count = 2 * count + 1;
    if (!(table->slots = allocate(table->slot_count, sizeof *table->slots)))
        return TM_NO_MEMORY;
    memset(table->slots, 0xFF, table->slot_count * sizeof *table->slots);
    for (uint32_t i = 0; i < count; i++)
        *slot_for(table, string_at(table->words, i).bytes, string_at(table->words, i).length) = i;
    return TM_OK;
}

void word_table_free(word_table *table) {
    tm_free(table->slots);
}
