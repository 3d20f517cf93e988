// The reference lists the words at a position, and then scores them. Done that way, each look-up
// would wait for memory and then take a branch that cannot be predicted. So the positions of a
// window are looked up together, one length at a time, and the scoring that follows finds the
// weights laid out for it.
#include "pre_tokenizers/jieba/route.h"

#include <math.h>

enum { SPAN = 512 };

// What starts at each position of a window.
typedef struct {
    double pair_weight[SPAN];
    uint32_t triple[SPAN]; // the node for the three characters, or 0
} edges;

static void find_edges(const dictionary *dictionary, const uint16_t *codes, size_t count,
                       edges *edges) {
    const trie trie = dictionary->words;
    uint16_t places[SPAN];
    uint32_t parents[SPAN];
    size_t pairs = 0, triples = 0;
    for (size_t i = 0; i < count; i++) {
        edges->pair_weight[i] = -INFINITY;
        edges->triple[i] = 0;
        places[pairs] = i;
        pairs += has_bit(dictionary->pair_filter, pair_bit(codes[i], codes[i + 1])) &
                 (codes[i] != OUTSIDE) & (codes[i + 1] != OUTSIDE);
    }
    for (size_t k = 0; k < pairs; k++) {
        const uint16_t *at = codes + places[k];
        PREFETCH(&trie.nodes[trie_home(&trie, trie_edge(at[0], at[1]))]);
    }
    // An empty slot weighs minus infinity and has no children, so a miss needs no branch.
    for (size_t k = 0; k < pairs; k++) {
        size_t i = places[k];
        uint32_t node = trie_slot(&trie, trie_edge(codes[i], codes[i + 1]));
        edges->pair_weight[i] = trie.nodes[node].weight;
        places[triples] = i;
        parents[triples] = node;
        triples += may_have_child(&trie.nodes[node], codes[i + 2]) & (codes[i + 2] != OUTSIDE);
    }
    for (size_t k = 0; k < triples; k++)
        PREFETCH(&trie.nodes[trie_home(&trie, trie_edge(parents[k], codes[places[k] + 2]))]);
    for (size_t k = 0; k < triples; k++) {
        uint32_t node = trie_slot(&trie, trie_edge(parents[k], codes[places[k] + 2]));
        edges->triple[places[k]] = trie.nodes[node].edge ? node : 0;
    }
}

typedef struct {
    double score;
    uint32_t length;
} step;

// Words are offered from the shortest, and the longer one wins a tie.
ALWAYS_INLINE step better(step best, double score, uint32_t length) {
    uint32_t wins = -(uint32_t)(score >= best.score);
    return (step){score > best.score ? score : best.score, (length & wins) | (best.length & ~wins)};
}

static step offer_long_words(const trie *trie, uint32_t node, const uint16_t *codes,
                             const double *scores, step best) {
    for (uint32_t length = 3; node != NO_NODE; node = trie_child(trie, node, codes[length++])) {
        best = better(best, trie->nodes[node].weight + scores[length], length);
        if (codes[length] == OUTSIDE)
            break;
    }
    return best;
}

static void score_window(const dictionary *dictionary, const edges *edges, const uint16_t *codes,
                         size_t count, double *scores, uint32_t *steps) {
    const trie_node *nodes = dictionary->words.nodes;
    for (size_t i = count; i--;) {
        step best = {nodes[codes[i]].weight + scores[i + 1], 1};
        best = better(best, edges->pair_weight[i] + scores[i + 2], 2);
        if (edges->triple[i])
            best =
                offer_long_words(&dictionary->words, edges->triple[i], codes + i, scores + i, best);
        if (codes[i] == OUTSIDE)
            best = (step){0, 1};
        else if (UNLIKELY(best.score == -INFINITY))
            best = (step){dictionary->unlisted_weight + scores[i + 1], 1};
        scores[i] = best.score;
        steps[i] = best.length;
    }
}

void best_steps(const dictionary *dictionary, const uint16_t *codes, size_t count, double *scores,
                uint32_t *steps) {
    scores[count] = scores[count + 1] = 0;
    for (size_t end = count, start; end; end = start) {
        start = end - smaller(end, SPAN);
        edges edges;
        find_edges(dictionary, codes + start, end - start, &edges);
        score_window(dictionary, &edges, codes + start, end - start, scores + start, steps + start);
    }
}
