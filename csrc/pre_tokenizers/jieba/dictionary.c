#include "pre_tokenizers/jieba/dictionary.h"

#include <math.h>

// No block holds a character from here on, so the words that start with one can share a root.
enum { LAST_ROOT = 0xA000 };
#define COUNT_LIMIT ((uint64_t)1 << 59)

typedef struct entry {
    const uint8_t *word;
    size_t length;
    uint64_t count;
} entry;

// Reads the line at *at, and moves on to the next.
static tm_status read_entry(const uint8_t **at, const uint8_t *end, entry *entry) {
    const uint8_t *next = *at;
    while (next < end && *next > ' ')
        next++;
    *entry = (struct entry){*at, next - *at, 0};
    if (!entry->length || next == end || *next++ != ' ')
        return TM_BAD_MODEL;
    const uint8_t *digits = next;
    for (; next < end && *next >= '0' && *next <= '9' && entry->count < COUNT_LIMIT; next++)
        entry->count = entry->count * 10 + (*next - '0');
    if (next == digits || entry->count >= COUNT_LIMIT || (next < end && *next > ' '))
        return TM_BAD_MODEL;
    while (next < end && *next++ != '\n') {
    }
    *at = next;
    return TM_OK;
}

static tm_status measure(substring lines, uint64_t *total, size_t *most_nodes) {
    const uint8_t *at = lines.bytes, *end = at + lines.length;
    for (entry entry; at < end;) {
        TRY(read_entry(&at, end, &entry));
        *most_nodes += count_characters(entry.word, entry.length) - 1;
        if ((*total += entry.count) >= COUNT_LIMIT)
            return TM_BAD_MODEL;
    }
    return TM_OK;
}

// Returns the word's root.
static uint32_t add_word(dictionary *dictionary, entry entry, double log_total) {
    character first = read_character(entry.word, entry.length);
    const uint8_t *rest = entry.word + first.width;
    size_t left = entry.length - first.width;
    uint32_t root = smaller(first.code, LAST_ROOT);
    if (left)
        set_bit(dictionary->pair_filter, pair_bit(root, read_character(rest, left).code));
    trie_node *node = &dictionary->words.nodes[trie_add(&dictionary->words, root, rest, left)];
    node->ends_string = entry.count > 0;
    node->weight = entry.count ? log(entry.count) - log_total : 0;
    return root;
}

tm_status dictionary_build(dictionary *dictionary, substring lines, uint64_t total,
                           strings deleted_words) {
    tm_jieba_size *size = &dictionary->size;
    trie *words = &dictionary->words;
    uint64_t sum = 0;
    size_t most_nodes = 0;
    TRY(measure(lines, &sum, &most_nodes));
    if (!(size->total = total ? total : sum))
        return TM_BAD_MODEL;
    TRY(trie_init(words, LAST_ROOT + 1, most_nodes));

    double log_total = log(size->total);
    dictionary->unlisted_weight = 0 - log_total;
    uint64_t roots_used[LAST_ROOT / 64 + 1] = {0};
    const uint8_t *at = lines.bytes, *end = at + lines.length;
    for (entry entry; at < end;) {
        TRY(read_entry(&at, end, &entry));
        set_bit(roots_used, add_word(dictionary, entry, log_total));
    }
    for (trie_node *node = words->nodes; node < words->nodes + words->roots + words->slots; node++)
        node->weight = node->ends_string ? node->weight : -INFINITY;

    size->entries = words->used;
    for (uint32_t root = 0; root <= LAST_ROOT; root++)
        size->entries += has_bit(roots_used, root);
    return trie_of_strings(&dictionary->deleted, deleted_words);
}

void dictionary_free(dictionary *dictionary) {
    trie_free(&dictionary->words);
    trie_free(&dictionary->deleted);
}
