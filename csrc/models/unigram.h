// The twin of reference/pipeline/models/unigram.py.
//
// Tables: pieces; scores, a double for each; unknown_score; a fallback; fuse_unknown; and
// lacks_unknown. The stage `unigram` has precise sums, and `running_unigram` has sentencepiece's.
#ifndef TM_UNIGRAM_H
#define TM_UNIGRAM_H

#include "models/model.h"
#include "runtime/trie.h"

enum { LARGEST_SCORE = 100000 }; // past this, a rounded sum starts again from zero

typedef struct {
    double score;
    uint32_t length;
} lattice_edge;

typedef struct {
    stage base;
    trie trie;
    // One for each piece, and then one for an unknown character of each width.
    lattice_edge *edges;
    uint32_t first_unknown;
    fallback fallback;
    bool fuse_unknown, lacks_unknown, rounds;
    byte_pairs joined;
    float reach; // see running_unigram.c
} unigram;

// A place in the text, with the best way to get there and the score of the second best.
typedef struct {
    double score;
    float runner_up;
    uint32_t edge; // NO_PIECE until the place is reached
} lattice_node;

tm_status unigram_build(stage *base, tables *tables);
void unigram_free(stage *base);
tm_status unigram_tokenize(const stage *base, scratch *scratch, new_word *words, size_t count);

// Asks for the memory that searching the next few words will need. Returns the word after those.
const new_word *prefetch_lattices(const unigram *self, const new_word *word, const new_word *end);

// Viterbi's algorithm, from a score of `so_far`. Fills nodes[0 .. length].
void search_lattice(const unigram *self, bool rounds, substring text, double so_far,
                    lattice_node *nodes);

// Sets the word's ids to its best path, and moves the score on to the word's end.
tm_status take_best_path(const unigram *self, tm_bytes *memory, new_word *word, double *so_far);

#endif
