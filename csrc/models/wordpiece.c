// The twin of reference/algorithms/wordpiece.py, in time proportional to the word.
//
// The reference goes back after each piece and reads characters again. Here each is read once, by
// walking down a trie of the pieces. When the next character leads nowhere, the node already knows
// the outcome: which pieces the reference would take from the characters walked so far (its pops),
// and the node at which the characters that are left over stand. This is the LinMaxMatch of Song
// and others, "Fast WordPiece Tokenization" (2021).
//
// Tables: starting and continuing, the text that each piece matches at a word's start and further
// on, or none; unknown; unknown_by_character; and longest_word, in characters.
#include "models/model.h"
#include "runtime/trie.h"

// A node's pops begin with its parent's, so they are a list that is linked backwards and shared.
typedef struct {
    uint32_t piece, before, count; // `count` includes this one
} pop;

typedef struct {
    stage base;
    trie trie;
    pop *pops;
    uint32_t pop_count, unknown;
    // What the walk gives for a character at which no piece starts: the unknown piece, or, if the
    // whole word is then unknown, a number that no piece has.
    uint32_t no_match;
    int64_t longest_word;
} wordpiece;

enum { STARTING, CONTINUING, ROOTS };
// Most nodes pop just one piece. That is named by ONLY and the piece, which saves a cache miss.
enum { NO_POPS, ONLY = 1 << 30 };

ALWAYS_INLINE pop pop_named(const wordpiece *wordpiece, uint32_t name) {
    return name & ONLY ? (pop){name - ONLY, NO_POPS, 1} : wordpiece->pops[name];
}

// ---- Tokenizing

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
            *(*out)++ = wordpiece->no_match;
            return CONTINUING;
        }
        node = fail(wordpiece, node, out);
    }
    return child;
}

// Asks for the nodes that the word is likely to need, so that many words wait for memory together.
static void prefetch(const wordpiece *wordpiece, const uint8_t *word, uint32_t length) {
    enum { WORTH_ASKING = 16 }; // bytes
    const trie *trie = &wordpiece->trie;
    // Most nodes lie in their home slot, which so stands in for the node.
    for (uint32_t at = 0, root = STARTING, before = STARTING; at < smaller(length, WORTH_ASKING);
         root = CONTINUING) {
        character next = read_character(word + at, length - at);
        PREFETCH(&trie->nodes[trie_home(trie, trie_edge(before, next.code))]);
        before = trie_home(trie, trie_edge(root, next.code));
        PREFETCH(&trie->nodes[before]);
        at += next.width;
    }
}

// Writes the word's pieces and returns how many: at most one for each character.
static uint32_t write_pieces(const wordpiece *wordpiece, const uint8_t *word, uint32_t length,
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
    if (wordpiece->no_match == wordpiece->unknown)
        return out - pieces;
    bool has_no_match = false;
    for (const uint32_t *piece = pieces; piece < out; piece++)
        has_no_match |= *piece == wordpiece->no_match;
    if (has_no_match)
        pieces[0] = wordpiece->unknown;
    return has_no_match ? 1 : out - pieces;
}

static tm_status tokenize(const stage *base, scratch *scratch, new_word *words, size_t count) {
    (void)scratch;
    const wordpiece *self = (const wordpiece *)base;
    for (size_t i = 0; count > 1 && i < count; i++)
        prefetch(self, words[i].bytes, words[i].length);
    for (new_word *word = words; word < words + count; word++)
        word->count = write_pieces(self, word->bytes, word->length, word->ids);
    return TM_OK;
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
static walk *add_pieces(wordpiece *wordpiece, uint32_t root, strings list, walk *walks) {
    for (uint32_t piece = 0; piece < list.count; piece++) {
        substring text = string_at(list, piece);
        if (!text.length)
            continue;
        trie_node *end =
            &wordpiece->trie.nodes[trie_add(&wordpiece->trie, root, text.bytes, text.length)];
        end->failure.next = CONTINUING;
        end->failure.last_pop = ONLY + piece;
        *walks++ = (walk){text.bytes, text.length, root};
    }
    return walks;
}

// To fail at part of a piece is to fail at its parent, and to read its last character from there.
static void link_node(wordpiece *wordpiece, const trie_node *parent, uint32_t code, trie_node *node,
                      uint32_t *popped) {
    uint32_t *end = popped;
    node->failure.next = step(wordpiece, parent->failure.next, code, &end);
    node->failure.last_pop = parent->failure.last_pop;
    for (; popped < end; popped++)
        node->failure.last_pop = add_pop(wordpiece, node->failure.last_pop, *popped);
}

// A link uses those of shallower nodes, so all strings go down together, a character at a time.
static void link_failures(wordpiece *wordpiece, walk *walks, size_t count, uint32_t *popped) {
    trie_node *nodes = wordpiece->trie.nodes;
    while (count) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            walk from = walks[i];
            character next = read_character(from.rest, from.length);
            uint32_t child = trie_child(&wordpiece->trie, from.node, next.code);
            if (nodes[child].failure.last_pop == NO_POPS) {
                if (from.node >= ROOTS) {
                    link_node(wordpiece, &nodes[from.node], next.code, &nodes[child], popped);
                } else {
                    nodes[child].failure.next = CONTINUING;
                    nodes[child].failure.last_pop = ONLY + wordpiece->no_match;
                }
            }
            if (from.length > next.width)
                walks[kept++] = (walk){from.rest + next.width, from.length - next.width, child};
        }
        count = kept;
    }
}

static tm_status build(stage *base, tables *tables) {
    wordpiece *wordpiece = (void *)base;
    strings starting = read_strings(tables, "starting");
    strings continuing = read_strings(tables, "continuing");
    wordpiece->unknown = read_piece(tables, "unknown");
    wordpiece->no_match =
        read_flag(tables, "unknown_by_character") ? wordpiece->unknown : tables->piece_count;
    wordpiece->longest_word = read_number(tables, "longest_word", INT64_MIN, INT64_MAX);
    require(tables, starting.count == tables->piece_count && continuing.count == starting.count);
    require(tables, wordpiece->unknown != NO_PIECE);
    TRY(tables_checked(tables));
    size_t characters = characters_in(starting) + characters_in(continuing);
    TRY(trie_init(&wordpiece->trie, ROOTS, characters));

    // Along one string, each new pop stands for at least one character that no other one does.
    wordpiece->pops = allocate(1 + characters, sizeof *wordpiece->pops);
    walk *walks = allocate(2 * (size_t)starting.count, sizeof *walks);
    uint32_t *popped = allocate(characters, sizeof *popped);
    bool allocated = wordpiece->pops && walks && popped;
    if (allocated) {
        wordpiece->pops[wordpiece->pop_count++] = (pop){0};
        walk *end = add_pieces(wordpiece, STARTING, starting, walks);
        end = add_pieces(wordpiece, CONTINUING, continuing, end);
        link_failures(wordpiece, walks, end - walks, popped);
    }
    tm_free(walks);
    tm_free(popped);
    return allocated ? TM_OK : TM_NO_MEMORY;
}

static void free_stage(stage *base) {
    wordpiece *wordpiece = (void *)base;
    trie_free(&wordpiece->trie);
    tm_free(wordpiece->pops);
}

STAGE(wordpiece, sizeof(wordpiece), build, free_stage, .run = run_model, .tokenize = tokenize);
