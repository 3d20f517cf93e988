#include "trie.h"

// Most searches end at an empty slot, so at least half are kept empty.
tm_status trie_reserve(trie *trie, size_t steps) {
    size_t count = trie->slot_count ? trie->slot_count : 16;
    while (count / 2 < trie->step_count + steps)
        count *= 2;
    if (count == trie->slot_count)
        return TM_OK;
    trie_step *old = trie->slots, *slots;
    if (count > UINT32_MAX || !(slots = allocate_table(count * sizeof *slots)))
        return TM_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        slots[i].piece = NO_PIECE;
    size_t old_count = trie->slot_count;
    trie->slots = slots;
    trie->slot_count = count;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].to)
            *trie_next(trie, old[i].from, old[i].code) = old[i];
    tm_free(old);
    return TM_OK;
}

tm_status trie_add(trie *trie, const uint8_t *word, size_t length, uint32_t piece) {
    TRY(trie_reserve(trie, length));
    set_bit(trie->first_bytes, word[0]);
    for (size_t at = 0, node = TRIE_ROOT; at < length;) {
        character c = read_character(word + at, length - at);
        trie_step *step = trie_next(trie, node, c.code);
        if (!step->to)
            *step = (trie_step){node, c.code, ++trie->step_count, NO_PIECE};
        node = step->to;
        if ((at += c.width) == length)
            step->piece = piece;
    }
    return TM_OK;
}

void trie_free(trie *trie) {
    tm_free(trie->slots);
}

trie_match trie_search(const trie *trie, const uint8_t *text, size_t room) {
    trie_match longest = {NO_PIECE, 0};
    for (size_t at = 0, node = TRIE_ROOT; at < room && valid_width(text + at, room - at);) {
        character c = read_character(text + at, room - at);
        const trie_step *step = trie_next(trie, node, c.code);
        if (!(node = step->to))
            break;
        at += c.width;
        if (step->piece != NO_PIECE)
            longest = (trie_match){step->piece, at};
    }
    return longest;
}
