// The twin of reference/algorithms/trie.py. All steps of all nodes share one hash table, and a step
// is a whole character, so that Chinese takes no more of them than English.
#ifndef TM_TRIE_H
#define TM_TRIE_H

#include "pair_table.h"
#include "utf8.h"

enum { TRIE_ROOT = 0 };

typedef struct {
    uint32_t from, code;
    uint32_t to;    // TRIE_ROOT in an empty slot
    uint32_t piece; // that ends here, or NO_PIECE
} trie_step;

// All zeros is an empty trie, in which only trie_longest may search.
typedef struct {
    trie_step *slots;
    uint32_t slot_count, step_count;
    uint64_t first_bytes[256 / 64];
} trie;

typedef struct {
    uint32_t piece, length;
} trie_match;

// The word must be UTF-8, and not empty.
tm_status trie_add(trie *trie, const uint8_t *word, size_t length, uint32_t piece);
tm_status trie_reserve(trie *trie, size_t steps);
void trie_free(trie *trie);

// Gives an empty slot, whose piece is NO_PIECE, if there is no such step.
ALWAYS_INLINE trie_step *trie_next(const trie *trie, uint32_t from, uint32_t code) {
    uint32_t last = trie->slot_count - 1, slot = mix(pair_of(from, code), 0) & last;
    for (;; slot = (slot + 1) & last) {
        trie_step *step = &trie->slots[slot];
        if ((step->from == from && step->code == code) || !step->to)
            return step;
    }
}

trie_match trie_search(const trie *trie, const uint8_t *text, size_t room);

// The longest word that starts the text, which may be any bytes. Its length is 0 if there is none.
ALWAYS_INLINE trie_match trie_longest(const trie *trie, const uint8_t *text, size_t room) {
    return UNLIKELY(has_bit(trie->first_bytes, text[0])) ? trie_search(trie, text, room)
                                                         : (trie_match){NO_PIECE, 0};
}

// The piece that is spelled just so, or NO_PIECE.
ALWAYS_INLINE uint32_t trie_find(const trie *trie, const uint8_t *word, size_t length) {
    trie_match match = trie_longest(trie, word, length);
    return match.length == length ? match.piece : NO_PIECE;
}

#endif
