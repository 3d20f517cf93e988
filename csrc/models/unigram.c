#include "models/unigram.h"

#include <float.h>
#include <math.h>

_Static_assert(FLT_EVAL_METHOD == 0, "each sum must be rounded to its own type");

// ---- Viterbi's algorithm

// A sum of two floats that is made as a double and then rounded equals their sum as floats.
ALWAYS_INLINE double sum_of(bool rounds, double a, double b) {
    return rounds ? (float)(a + b) : a + b;
}

ALWAYS_INLINE void offer(bool rounds, lattice_node *to, uint32_t edge, double score) {
    bool wins = (to->edge == NO_PIECE) | (score > to->score);
    if (rounds) {
        float loser = wins ? to->score : score;
        to->runner_up = loser > to->runner_up ? loser : to->runner_up;
    }
    to->score = wins ? score : to->score;
    to->edge = wins ? edge : to->edge;
}

// In text that is not UTF-8, a piece could match bytes of another length. Those do not count.
ALWAYS_INLINE bool is_edge(const trie *trie, const lattice_edge *edges, uint32_t node,
                           size_t length) {
    return trie->nodes[node].ends_string && edges[trie->nodes[node].string].length == length;
}

ALWAYS_INLINE void search_with(bool rounds, const unigram *self, const uint8_t *text, size_t length,
                               double so_far, lattice_node *nodes) {
    const trie trie = self->trie; // a copy, which the writes below cannot alias
    const lattice_edge *edges = self->edges;
    for (size_t place = 0; place <= length; place++)
        nodes[place] = (lattice_node){-INFINITY, -INFINITY, NO_PIECE};
    nodes[0].score = so_far;
    for (size_t start = 0, next, furthest = 0; start < length; start = next) {
        so_far = nodes[start].score;
        if (rounds && UNLIKELY(fabs(so_far) > LARGEST_SCORE)) {
            for (size_t place = start + 1; place <= furthest; place++)
                if (nodes[place].edge != NO_PIECE)
                    nodes[place].score = sum_of(true, nodes[place].score, -so_far);
            so_far = 0;
        }
        character c = read_character(text + start, length - start);
        uint32_t node = trie_child(&trie, 0, c.code), edge = self->first_unknown + c.width - 1;
        if (node != NO_NODE && is_edge(&trie, edges, node, c.width))
            edge = trie.nodes[node].string;
        size_t end = next = start + c.width;
        offer(rounds, &nodes[end], edge, sum_of(rounds, so_far, edges[edge].score));
        while (node != NO_NODE && end < length) {
            c = read_character(text + end, length - end);
            node = trie_child(&trie, node, c.code);
            end += c.width;
            if (node != NO_NODE && is_edge(&trie, edges, node, end - start)) {
                edge = trie.nodes[node].string;
                offer(rounds, &nodes[end], edge, sum_of(rounds, so_far, edges[edge].score));
            }
        }
        furthest = end > furthest ? end : furthest;
    }
}

// A walk down the trie from one place of a word.
typedef struct {
    uint64_t edge;           // the step that it takes next
    const uint8_t *at, *end; // the text after that step
} walk;

// Turns a walk to the next character after `node`, and asks for where that leads.
ALWAYS_INLINE bool aim(const trie *trie, uint32_t node, walk *it) {
    character c = read_character(it->at, it->end - it->at);
    it->edge = trie_edge(node, c.code);
    it->at += c.width;
    bool goes_on = may_have_child(&trie->nodes[node], c.code);
    PREFETCH(&trie->nodes[goes_on ? trie_home(trie, it->edge) : 0]);
    return goes_on;
}

// All take one step before any takes a second, so that they wait for memory together.
static void take_walks(const unigram *self, walk *walks, size_t count) {
    const trie trie = self->trie;
    for (size_t going_on; count; count = going_on) {
        going_on = 0;
        for (size_t i = 0; i < count; i++) {
            walk it = walks[i];
            uint32_t node = trie_slot(&trie, it.edge);
            PREFETCH(&self->edges[trie.nodes[node].string]);
            bool goes_on = it.at < it.end && aim(&trie, node, &it);
            walks[going_on] = it;
            going_on += goes_on;
        }
    }
}

// A large trie does not fit in the processor's cache, and the search would wait at each step. It is
// quicker to walk the trie from all places beforehand, only to bring those nodes near.
const new_word *prefetch_lattices(const unigram *self, const new_word *word, const new_word *end) {
    enum { SMALL_TRIE = 1 << 18, ENOUGH_WALKS = 128, MOST_WALKS = 512 };
    const trie trie = self->trie;
    if (trie.slots <= SMALL_TRIE)
        return end;
    walk walks[MOST_WALKS];
    size_t count = 0;
    for (; word < end && count < ENOUGH_WALKS; word++) {
        walk it = {0, word->bytes, word->bytes + word->length};
        for (; it.at < it.end && count < MOST_WALKS; walks[count++] = it)
            aim(&trie, 0, &it);
    }
    take_walks(self, walks, count);
    return word;
}

void search_lattice(const unigram *self, bool rounds, substring text, double so_far,
                    lattice_node *nodes) {
    if (rounds)
        search_with(true, self, text.bytes, text.length, so_far, nodes);
    else
        search_with(false, self, text.bytes, text.length, so_far, nodes);
}

// ---- From the best path to ids

static bool is_unknown(const unigram *self, uint32_t edge) {
    return edge >= self->first_unknown || (self->fuse_unknown && edge == self->fallback.unknown);
}

static bool reaches_unknown(const unigram *self, const lattice_node *nodes, size_t length) {
    bool reaches = false;
    for (size_t place = 1; place <= length; place++)
        reaches |= nodes[place].edge >= self->first_unknown && nodes[place].edge != NO_PIECE;
    return reaches;
}

tm_status take_best_path(const unigram *self, tm_bytes *memory, new_word *word, double *so_far) {
    TRY(reserve_bytes(memory, ((size_t)word->length + 1) * sizeof(lattice_node)));
    lattice_node *nodes = (lattice_node *)memory->items;
    search_lattice(self, self->rounds, (substring){word->bytes, word->length}, *so_far, nodes);
    *so_far = nodes[word->length].score;
    if (UNLIKELY(self->lacks_unknown) && reaches_unknown(self, nodes, word->length)) {
        word->ids[0] = self->fallback.unknown; // which has a number, but no id
        word->count = 1;
        return TM_OK;
    }

    uint32_t *last = word->ids + word->length, *first = last;
    for (uint32_t end = word->length, start; end; end = start) {
        uint32_t piece = nodes[end].edge;
        start = end - self->edges[piece].length;
        if (is_unknown(self, piece)) {
            while (self->fuse_unknown && start && is_unknown(self, nodes[start].edge))
                start -= self->edges[nodes[start].edge].length;
            piece = trie_find(&self->trie, word->bytes + start, end - start);
        }
        if (piece == NO_STRING)
            first = write_fallback_before(&self->fallback, word->bytes + start, end - start, first);
        else
            *--first = piece;
    }
    word->count = last - first;
    memmove(word->ids, first, word->count * sizeof *first);
    return TM_OK;
}

tm_status unigram_tokenize(const stage *base, scratch *scratch, new_word *words, size_t count) {
    const unigram *self = (const unigram *)base;
    const new_word *ready = words, *end = words + count;
    for (new_word *word = words; word < end; word++) {
        if (word == ready)
            ready = prefetch_lattices(self, word, end);
        TRY(take_best_path(self, &scratch->work, word, &(double){0}));
    }
    return TM_OK;
}

// ---- Building

tm_status unigram_build(stage *base, tables *tables) {
    unigram *self = (unigram *)base;
    strings pieces = read_strings(tables, "pieces");
    const double *scores = read_sized(tables, "scores", sizeof *scores, pieces.count);
    double unknown_score = read_real(tables, "unknown_score");
    self->fallback = read_fallback(tables);
    self->fuse_unknown = read_flag(tables, "fuse_unknown");
    self->lacks_unknown = read_flag(tables, "lacks_unknown");
    require(tables, !self->lacks_unknown || self->fallback.unknown != NO_PIECE);
    require(tables, pieces.count == tables->piece_count);
    TRY(tables_checked(tables));
    if (!(self->edges = allocate(pieces.count + WIDEST_CHARACTER, sizeof *self->edges)))
        return TM_NO_MEMORY;
    for (uint32_t piece = 0; piece < pieces.count; piece++)
        self->edges[piece] = (lattice_edge){scores[piece], string_at(pieces, piece).length};
    self->first_unknown = pieces.count;
    for (uint32_t width = 1; width <= WIDEST_CHARACTER; width++)
        self->edges[pieces.count + width - 1] = (lattice_edge){unknown_score, width};
    add_pairs_within(&self->joined, pieces);
    return trie_of_strings(&self->trie, pieces);
}

void unigram_free(stage *base) {
    trie_free(&((unigram *)base)->trie);
    tm_free(((unigram *)base)->edges);
}

STAGE(unigram, sizeof(unigram), unigram_build, unigram_free, .run = run_model,
      .tokenize = unigram_tokenize);
