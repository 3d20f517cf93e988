// jieba's dictionary, as a trie whose roots are the first characters.
#ifndef TM_JIEBA_DICTIONARY_H
#define TM_JIEBA_DICTIONARY_H

#include "runtime/trie.h"

enum { PAIR_FILTER_BITS = 21 };

typedef struct {
    // A node that ends no word weighs minus infinity, so that no route takes it.
    trie words;
    double unlisted_weight; // of a character at which no word starts
    // Half the pairs in a text start no word. This says so for most of them, and stays in cache.
    uint64_t pair_filter[(1 << PAIR_FILTER_BITS) / 64];
    trie deleted;
    tm_jieba_size size;
} dictionary;

// `lines` are as in dict.txt: a word, a space and a count. `total` is what the counts are shares
// of, or 0 for their sum. The dictionary must be zeroed. Free it whatever the status.
tm_status dictionary_build(dictionary *dictionary, substring lines, uint64_t total,
                           strings deleted_words);
void dictionary_free(dictionary *dictionary);

ALWAYS_INLINE uint32_t pair_bit(uint32_t first, uint32_t second) {
    return (first << 16 | second) * 0x9E3779B1 >> (32 - PAIR_FILTER_BITS);
}

ALWAYS_INLINE bool spells_string(const trie *trie, uint32_t node, const uint16_t *codes,
                                 size_t count) {
    for (size_t i = 0; i < count && node != NO_NODE; i++)
        node = trie_child(trie, node, codes[i]);
    return node != NO_NODE && trie->nodes[node].ends_string;
}

// For two characters or more.
ALWAYS_INLINE bool is_word(const dictionary *dictionary, const uint16_t *codes, size_t count) {
    return has_bit(dictionary->pair_filter, pair_bit(codes[0], codes[1])) &&
           spells_string(&dictionary->words, codes[0], codes + 1, count - 1);
}

ALWAYS_INLINE bool is_deleted(const dictionary *dictionary, const uint16_t *codes, size_t count) {
    return spells_string(&dictionary->deleted, 0, codes, count);
}

#endif
