// The twin of reference/algorithms/trie.py: one edge for each character, in a single hash table.
//
// A node is the slot that its parent and its character hash to, so a step costs one cache line
// however many children the parent has, and in Chinese that is thousands. It is also quick to
// build, which matters for a dictionary that each process reads anew.
#ifndef TM_TRIE_H
#define TM_TRIE_H

#include "runtime/text.h"

enum { CODE_BITS = 21, NODE_BITS = 26, CHILD_BITS = 16 };
#define NO_NODE UINT32_MAX
#define NO_STRING UINT32_MAX

typedef struct {
    uint64_t edge : CODE_BITS + NODE_BITS; // the parent and the character; 0 in an empty slot
    uint64_t ends_string : 1;
    uint64_t children : CHILD_BITS; // a bit for each child, so that most failing steps load nothing
    union {                         // the owner's, and zero at first
        uint32_t string;            // see trie_of_strings
        double weight;
        struct {
            uint32_t next, last_pop;
        } failure;
    };
} trie_node;

typedef struct trie {
    trie_node *nodes; // the roots, and then the table
    uint32_t roots, slots, used;
    uint64_t first_bytes[256 / 64]; // of the strings of trie_of_strings
} trie;

// Nodes 0 to roots - 1 exist from the start. The table never grows, so `most_nodes` must cover all
// that will be added. Free the trie whatever the status.
tm_status trie_init(trie *trie, uint32_t roots, size_t most_nodes);
void trie_free(trie *trie);

// Adds what is missing of the path, and returns the node at its end.
uint32_t trie_add(trie *trie, uint32_t node, const uint8_t *text, size_t length);

// An upper bound on the nodes that these strings need.
size_t characters_in(strings list);

// A trie with the one root 0, in which the node that ends string i has that index as its `string`.
// Empty strings are left out. Free the trie whatever the status.
tm_status trie_of_strings(trie *trie, strings list);

ALWAYS_INLINE uint64_t trie_edge(uint32_t parent, uint32_t code) {
    return (uint64_t)parent << CODE_BITS | (code + 1);
}

ALWAYS_INLINE uint32_t trie_home(const trie *trie, uint64_t edge) {
    return trie->roots + scale(edge * 0x9E3779B97F4A7C15 >> 32, trie->slots);
}

// The slot that holds the edge, or else the empty one where it would go.
ALWAYS_INLINE uint32_t trie_slot(const trie *trie, uint64_t edge) {
    uint32_t slot = trie_home(trie, edge);
    while (trie->nodes[slot].edge != edge && trie->nodes[slot].edge)
        slot = slot + 1 < trie->roots + trie->slots ? slot + 1 : trie->roots;
    return slot;
}

ALWAYS_INLINE bool may_have_child(const trie_node *node, uint32_t code) {
    return node->children >> code % CHILD_BITS & 1;
}

ALWAYS_INLINE uint32_t trie_child(const trie *trie, uint32_t parent, uint32_t code) {
    if (!may_have_child(&trie->nodes[parent], code))
        return NO_NODE;
    uint32_t slot = trie_slot(trie, trie_edge(parent, code));
    return trie->nodes[slot].edge ? slot : NO_NODE;
}

// `length` is 0 if there is no match.
typedef struct {
    uint32_t string, length;
} trie_match;

trie_match trie_search(const trie *trie, const uint8_t *text, size_t room);

// In a trie_of_strings: the longest that starts the text, which may be any bytes but not empty.
ALWAYS_INLINE trie_match trie_longest(const trie *trie, const uint8_t *text, size_t room) {
    return UNLIKELY(has_bit(trie->first_bytes, text[0])) ? trie_search(trie, text, room)
                                                         : (trie_match){0};
}

// The index of the string that is spelled just so, or NO_STRING.
ALWAYS_INLINE uint32_t trie_find(const trie *trie, const uint8_t *text, size_t length) {
    trie_match match = trie_longest(trie, text, length);
    return match.length == length ? match.string : NO_STRING;
}

#endif
