#include "wordpiece.h"

enum { STARTING, CONTINUING, ROOTS };
// Most nodes pop just one piece. That is named by ONLY and the piece, which saves a cache miss.
enum { NO_POPS, ONLY = 1 << 30 };

ALWAYS_INLINE pop pop_named(const wordpiece *wordpiece, uint32_t name) {
    return name & ONLY ? (pop){name - ONLY, NO_POPS, 1} : wordpiece->pops[name];
}

// ---- Covering a word

// Gives up the walk at a node: writes its pops, and returns the node to go on from.
ALWAYS_INLINE uint32_t fail(const wordpiece *wordpiece, uint32_t node, uint32_t **out) {
    const trie_node *failed = &wordpiece->trie.nodes[node];
    pop pop = pop_named(wordpiece, failed->failure.last_pop);
    uint32_t *first = *out;
    *out += pop.count;
    for (uint32_t *at = *out; at > first; pop = pop_named(wordpiece, pop.before))
        *--at = pop.piece;
    return failed->failure.next;
}

// Reads one more character, and writes the pieces that it settles.
ALWAYS_INLINE uint32_t step(const wordpiece *wordpiece, uint32_t node, uint32_t code,
                            uint32_t **out) {
    uint32_t child;
    while ((child = trie_child(&wordpiece->trie, node, code)) == NO_NODE) {
        if (node < ROOTS) {
            *(*out)++ = wordpiece->unknown;
            return CONTINUING;
        }
        node = fail(wordpiece, node, out);
    }
    return child;
}

void wordpiece_prefetch(const wordpiece *wordpiece, const uint8_t *word, uint32_t length) {
    enum { WORTH_ASKING = 16 }; // bytes
    const char_trie *trie = &wordpiece->trie;
    // Most nodes lie in their home slot, which so stands in for the node.
    for (uint32_t at = 0, root = STARTING, before = STARTING; at < smaller(length, WORTH_ASKING);
         root = CONTINUING) {
        character next = read_character(word + at, length - at);
        __builtin_prefetch(&trie->nodes[trie_home(trie, trie_edge(before, next.code))]);
        before = trie_home(trie, trie_edge(root, next.code));
        __builtin_prefetch(&trie->nodes[before]);
        at += next.width;
    }
}

uint32_t wordpiece_cover(const wordpiece *wordpiece, const uint8_t *word, uint32_t length,
                         uint32_t *pieces) {
    if (length > wordpiece->longest_word &&
        (int64_t)count_characters(word, length) > wordpiece->longest_word) {
        pieces[0] = wordpiece->unknown;
        return 1;
    }
    uint32_t node = STARTING, *out = pieces;
    for (uint32_t at = 0; at < length;) {
        character next = read_character(word + at, length - at);
        node = step(wordpiece, node, next.code, &out);
        at += next.width;
    }
    while (node >= ROOTS)
        node = fail(wordpiece, node, &out);
    return out - pieces;
}

// ---- Building

// A string, part of the way down the trie.
typedef struct {
    const uint8_t *rest;
    uint32_t length, node;
} walk;

static uint32_t add_pop(wordpiece *wordpiece, uint32_t before, uint32_t piece) {
    wordpiece->pops[wordpiece->pop_count] =
        (pop){piece, before, pop_named(wordpiece, before).count + 1};
    return wordpiece->pop_count++;
}

// Adds the strings under a root, and a walk for each. To fail at a whole piece is to take it.
static walk *add_pieces(wordpiece *wordpiece, uint32_t root, tm_strings strings, walk *walks) {
    for (uint32_t piece = 0; piece < strings.count; piece++) {
        const uint8_t *text = strings.bytes + strings.offsets[piece];
        uint32_t length = strings.offsets[piece + 1] - strings.offsets[piece];
        if (!length)
            continue;
        trie_node *end =
            &wordpiece->trie.nodes[char_trie_add(&wordpiece->trie, root, text, length)];
        end->failure.next = CONTINUING;
        end->failure.last_pop = ONLY + piece;
        *walks++ = (walk){text, length, root};
    }
    return walks;
}

// To fail at part of a piece is to fail at its parent, and to read its last character from there.
static void link_node(wordpiece *wordpiece, const trie_node *parent, uint32_t code, trie_node *node,
                      uint32_t *scratch) {
    uint32_t *end = scratch;
    node->failure.next = step(wordpiece, parent->failure.next, code, &end);
    node->failure.last_pop = parent->failure.last_pop;
    for (; scratch < end; scratch++)
        node->failure.last_pop = add_pop(wordpiece, node->failure.last_pop, *scratch);
}

// A link uses those of shallower nodes, so all strings go down together, a character at a time.
static void link_failures(wordpiece *wordpiece, walk *walks, size_t count, uint32_t *scratch) {
    trie_node *nodes = wordpiece->trie.nodes;
    while (count) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            walk from = walks[i];
            character next = read_character(from.rest, from.length);
            uint32_t child = trie_child(&wordpiece->trie, from.node, next.code);
            if (nodes[child].failure.last_pop == NO_POPS) {
                if (from.node >= ROOTS) {
                    link_node(wordpiece, &nodes[from.node], next.code, &nodes[child], scratch);
                } else {
                    nodes[child].failure.next = CONTINUING;
                    nodes[child].failure.last_pop = ONLY + wordpiece->unknown;
                }
            }
            if (from.length > next.width)
                walks[kept++] = (walk){from.rest + next.width, from.length - next.width, child};
        }
        count = kept;
    }
}

tm_status wordpiece_build(wordpiece *wordpiece, const tm_wordpiece_model *model) {
    *wordpiece = (struct wordpiece){.unknown = model->unknown, .longest_word = model->longest_word};
    if ((model->starting.count | model->continuing.count | model->unknown) >= ONLY)
        return TM_BAD_MODEL;
    size_t characters = 0;
    TRY(add_up_characters(model->starting, &characters));
    TRY(add_up_characters(model->continuing, &characters));
    TRY(char_trie_init(&wordpiece->trie, ROOTS, characters));

    // Along one string, each new pop stands for at least one character that no other one does.
    size_t strings = (size_t)model->starting.count + model->continuing.count;
    wordpiece->pops = allocate(1 + characters, sizeof *wordpiece->pops);
    walk *walks = allocate(strings, sizeof *walks);
    uint32_t *scratch = allocate(characters, sizeof *scratch);
    bool allocated = wordpiece->pops && walks && scratch;
    if (allocated) {
        wordpiece->pops[wordpiece->pop_count++] = (pop){0};
        walk *end = add_pieces(wordpiece, STARTING, model->starting, walks);
        end = add_pieces(wordpiece, CONTINUING, model->continuing, end);
        link_failures(wordpiece, walks, end - walks, scratch);
    }
    tm_free(walks);
    tm_free(scratch);
    return allocated ? TM_OK : TM_NO_MEMORY;
}

void wordpiece_free(wordpiece *wordpiece) {
    char_trie_free(&wordpiece->trie);
    tm_free(wordpiece->pops);
}
