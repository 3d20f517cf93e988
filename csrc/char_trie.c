#include "char_trie.h"

tm_status char_trie_init(char_trie *trie, uint32_t roots, size_t most_nodes) {
    *trie = (char_trie){.roots = roots};
    if (most_nodes >= ((1u << NODE_BITS) - roots) / 2)
        return TM_BAD_MODEL;
    trie->slots = 2 * most_nodes + 1;
    trie->nodes = allocate_table((size_t)(roots + trie->slots) * sizeof *trie->nodes);
    return trie->nodes ? TM_OK : TM_NO_MEMORY;
}

void char_trie_free(char_trie *trie) {
    tm_free(trie->nodes);
}

uint32_t char_trie_add(char_trie *trie, uint32_t node, const uint8_t *text, size_t length) {
    for (size_t at = 0; at < length;) {
        character next = read_character(text + at, length - at);
        uint64_t edge = trie_edge(node, next.code);
        trie->nodes[node].children |= 1 << next.code % CHILD_BITS;
        node = trie_slot(trie, edge);
        trie->used += !trie->nodes[node].edge;
        trie->nodes[node].edge = edge;
        at += next.width;
    }
    return node;
}

size_t count_characters(const uint8_t *text, size_t length) {
    size_t count = 0;
    for (size_t at = 0; at < length; count++)
        at += read_character(text + at, length - at).width;
    return count;
}

tm_status add_up_characters(tm_strings strings, size_t *count) {
    for (uint32_t i = 0; i < strings.count; i++)
        if (strings.offsets[i] > strings.offsets[i + 1])
            return TM_BAD_MODEL;
    for (uint32_t i = 0; i < strings.count; i++)
        *count += count_characters(strings.bytes + strings.offsets[i],
                                   strings.offsets[i + 1] - strings.offsets[i]);
    return TM_OK;
}
