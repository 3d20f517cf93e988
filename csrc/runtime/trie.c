#include "runtime/trie.h"

tm_status trie_init(trie *trie, uint32_t roots, size_t most_nodes) {
    *trie = (struct trie){.roots = roots};
    if (most_nodes >= ((1u << NODE_BITS) - roots) / 2)
        return TM_BAD_MODEL;
    trie->slots = 2 * most_nodes + 1;
    trie->nodes = allocate_table((size_t)(roots + trie->slots) * sizeof *trie->nodes);
    return trie->nodes ? TM_OK : TM_NO_MEMORY;
}

void trie_free(trie *trie) {
    tm_free(trie->nodes);
}

uint32_t trie_add(trie *trie, uint32_t node, const uint8_t *text, size_t length) {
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

size_t characters_in(strings list) {
    size_t count = 0;
    for (uint32_t i = 0; i < list.count; i++)
        count += count_characters(string_at(list, i).bytes, string_at(list, i).length);
    return count;
}

// A guess, since it takes each node to lie at its home.
ALWAYS_INLINE void prefetch_path(const trie *trie, substring string) {
    for (uint32_t at = 0, node = 0; at < string.length;) {
        character next = read_character(string.bytes + at, string.length - at);
        PREFETCH(&trie->nodes[node = trie_home(trie, trie_edge(node, next.code))]);
        at += next.width;
    }
}

// False if the table became too full.
static bool add_strings(trie *trie, strings list) {
    enum { AHEAD = 4 };
    for (uint32_t i = 0; i < list.count; i++) {
        substring string = string_at(list, i);
        if (trie->used + string.length > trie->slots / 2)
            return false;
        prefetch_path(trie, string_at(list, smaller(i + AHEAD, list.count - 1)));
        if (!string.length)
            continue;
        set_bit(trie->first_bytes, string.bytes[0]);
        trie_node *end = &trie->nodes[trie_add(trie, 0, string.bytes, string.length)];
        end->ends_string = true;
        end->string = i;
    }
    return true;
}

// Pieces share their beginnings, so room for every character would mostly stay empty. This starts
// from a guess that is enough for real vocabularies, and starts again with more if it is not.
tm_status trie_of_strings(trie *trie, strings list) {
    size_t surely_enough = list.offsets[list.count];
    for (size_t room = 3 * (size_t)list.count;; room *= 2) {
        TRY(trie_init(trie, 1, smaller(room, surely_enough)));
        if (add_strings(trie, list))
            return TM_OK;
        trie_free(trie);
    }
}

trie_match trie_search(const trie *trie, const uint8_t *text, size_t room) {
    trie_match longest = {0};
    for (size_t at = 0, node = 0; at < room && valid_width(text + at, room - at);) {
        character next = read_character(text + at, room - at);
        if ((node = trie_child(trie, node, next.code)) == NO_NODE)
            break;
        at += next.width;
        if (trie->nodes[node].ends_string)
            longest = (trie_match){trie->nodes[node].string, at};
    }
    return longest;
}
