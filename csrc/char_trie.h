// A trie with one edge for each character, kept in a single hash table.
//
// A node is the slot that its parent and its character hash to, so a step costs one cache line
// however many children the parent has, and in Chinese that is thousands. It is also quick to
// build, which matters for a dictionary that each process reads anew.
#ifndef TM_CHAR_TRIE_H
#define TM_CHAR_TRIE_H

#include "bits.h"

enum { CODE_BITS = 21, NODE_BITS = 26, CHILD_BITS = 16 };
#define NO_NODE UINT32_MAX

typedef struct {
    uint64_t edge : CODE_BITS + NODE_BITS; // the parent and the character; 0 in an empty slot
    uint64_t ends_string : 1;
    uint64_t children : CHILD_BITS; // a bit for each child, so that most failing steps load nothing
    union {                         // the owner's, and zero at first
        double weight;
        struct {
            uint32_t next, last_pop;
        } failure;
    };
} trie_node;

typedef struct {
    trie_node *nodes; // the roots, and then the table
    uint32_t roots, slots, used;
} char_trie;

// Nodes 0 to roots - 1 exist from the start. The table never grows, so `most_nodes` must cover all
// that will be added. Free the trie whatever the status.
tm_status char_trie_init(char_trie *trie, uint32_t roots, size_t most_nodes);
void char_trie_free(char_trie *trie);

// Adds what is missing of the path, and returns the node at its end.
uint32_t char_trie_add(char_trie *trie, uint32_t node, const uint8_t *text, size_t length);

size_t count_characters(const uint8_t *text, size_t length);
// Checks the strings, and adds their characters to the count.
tm_status add_up_characters(tm_strings strings, size_t *count);

ALWAYS_INLINE uint64_t trie_edge(uint32_t parent, uint32_t code) {
    return (uint64_t)parent << CODE_BITS | (code + 1);
}

ALWAYS_INLINE uint32_t trie_home(const char_trie *trie, uint64_t edge) {
    return trie->roots + scale(edge * 0x9E3779B97F4A7C15 >> 32, trie->slots);
}

// The slot that holds the edge, or else the empty one where it would go.
ALWAYS_INLINE uint32_t trie_slot(const char_trie *trie, uint64_t edge) {
    uint32_t slot = trie_home(trie, edge);
    while (trie->nodes[slot].edge != edge && trie->nodes[slot].edge)
        slot = slot + 1 < trie->roots + trie->slots ? slot + 1 : trie->roots;
    return slot;
}

ALWAYS_INLINE bool may_have_child(const trie_node *node, uint32_t code) {
    return node->children >> code % CHILD_BITS & 1;
}

ALWAYS_INLINE uint32_t trie_child(const char_trie *trie, uint32_t parent, uint32_t code) {
    if (!may_have_child(&trie->nodes[parent], code))
        return NO_NODE;
    uint32_t slot = trie_slot(trie, trie_edge(parent, code));
    return trie->nodes[slot].edge ? slot : NO_NODE;
}

#endif
