#include "unigram.h"

#include <float.h>
#include <math.h>

_Static_assert(FLT_EVAL_METHOD == 0, "each sum must be rounded to 32 bits");

enum { LARGEST_SCORE = 100000, UNKNOWN_PENALTY = 10, WIDEST_CHARACTER = 4, LONGEST_CACHED = 64 };
// In place of a cached word's edges. Its length follows.
#define CLOSE_CALL UINT32_MAX

// A place in the text. The runner-up is the score of the second best way to get there.
typedef struct {
    float score, runner_up;
    uint32_t edge; // NO_PIECE until the place is reached
} node;

tm_status unigram_build(unigram *unigram, const vocabulary *vocabulary,
                        const tm_sentencepiece_model *model) {
    uint32_t count = model->pieces.count;
    lattice_edge *edges = allocate(count + WIDEST_CHARACTER, sizeof *edges);
    if (!edges)
        return TM_NO_MEMORY;
    float lowest = FLT_MAX, largest = 0;
    for (uint32_t piece = 0; piece < count; piece++) {
        float score = model->scores[piece];
        if (model->types[piece] == TM_USER_DEFINED)
            score = 0.1 * (model->pieces.offsets[piece + 1] - model->pieces.offsets[piece] - 1);
        if (model->types[piece] == TM_NORMAL && score < lowest)
            lowest = score;
        edges[piece] = (lattice_edge){score, piece_length(&vocabulary->spellings, piece)};
    }
    for (uint32_t width = 1; width <= WIDEST_CHARACTER; width++)
        edges[count + width - 1] = (lattice_edge){lowest - UNKNOWN_PENALTY, width};
    for (uint32_t edge = 0; edge < count + WIDEST_CHARACTER; edge++)
        if (edges[edge].length && fabsf(edges[edge].score) > largest)
            largest = fabsf(edges[edge].score);
    *unigram = (struct unigram){vocabulary, edges, count, (LONGEST_CACHED + 1) * largest};
    return TM_OK;
}

void unigram_free(unigram *unigram) {
    tm_free(unigram->edges);
}

// ---- Viterbi's algorithm

ALWAYS_INLINE void offer(node *to, uint32_t edge, float score) {
    bool wins = (to->edge == NO_PIECE) | (score > to->score);
    float loser = wins ? to->score : score;
    to->runner_up = loser > to->runner_up ? loser : to->runner_up;
    to->score = wins ? score : to->score;
    to->edge = wins ? edge : to->edge;
}

// Fills nodes[0 .. length].
static void search(const unigram *unigram, const uint8_t *text, size_t length, float so_far,
                   node *nodes) {
    const trie trie = unigram->vocabulary->trie;
    const lattice_edge *edges = unigram->edges;
    for (size_t place = 0; place <= length; place++)
        nodes[place] = (node){-INFINITY, -INFINITY, NO_PIECE};
    nodes[0].score = so_far;
    for (size_t start = 0, furthest = 0; start < length;) {
        so_far = nodes[start].score;
        if (UNLIKELY(fabsf(so_far) > LARGEST_SCORE)) {
            for (size_t place = start + 1; place <= furthest; place++)
                if (nodes[place].edge != NO_PIECE)
                    nodes[place].score -= so_far;
            so_far = 0;
        }
        character c = read_character(text + start, length - start);
        const trie_step *step = trie_next(&trie, TRIE_ROOT, c.code);
        uint32_t edge =
            step->piece == NO_PIECE ? unigram->first_unknown + c.width - 1 : step->piece;
        size_t end = start += c.width;
        offer(&nodes[end], edge, so_far + edges[edge].score);
        while (step->to && end < length) {
            c = read_character(text + end, length - end);
            step = trie_next(&trie, step->to, c.code);
            end += c.width;
            if (step->piece != NO_PIECE)
                offer(&nodes[end], step->piece, so_far + edges[step->piece].score);
        }
        furthest = end > furthest ? end : furthest;
    }
}

// Searches a stretch between two cuts, and moves the score on. `out` has room for one id a byte.
static tm_status encode_exactly(const unigram *unigram, tm_bytes *lattice, const uint8_t *text,
                                size_t length, float *so_far, tm_ids *out) {
    TRY(reserve_bytes(lattice, (length + 1) * sizeof(node)));
    node *nodes = (node *)lattice->items;
    search(unigram, text, length, *so_far, nodes);
    *so_far = nodes[length].score;

    uint32_t *first = out->items + out->count, *end = first + length, *start = end;
    for (size_t place = length; place;) {
        uint32_t edge = nodes[place].edge, width = unigram->edges[edge].length;
        place -= width;
        if (edge < unigram->first_unknown) {
            *--start = edge;
        } else {
            start -= unigram->vocabulary->byte_fallback ? width : 1;
            write_unknown(unigram->vocabulary, text + place, width, start);
        }
    }
    memmove(first, start, (end - start) * sizeof *start);
    out->count += end - start;
    return TM_OK;
}

// ---- The cache

// Lists the word's edges, unless rounding could change them.
static bool find_sure_path(const unigram *unigram, new_word *word) {
    node nodes[LONGEST_CACHED + 1];
    search(unigram, word->bytes, word->length, 0, nodes);
    // A sum below 2^17 is off by at most 2^-8, and one of this search's by reach * 2^-24. Each of
    // two rival paths has at most one sum for each character.
    uint32_t characters = 0;
    for (uint32_t at = 0; at < word->length; at++)
        characters += !continues_character(word->bytes[at]);
    float doubt = (2 * characters + 1) * (0x1p-8f + unigram->reach * 0x1p-24f);

    uint32_t *end = word->ids + word->length, *start = end;
    for (uint32_t place = word->length; place; place -= unigram->edges[*start].length) {
        if (!(nodes[place].score - nodes[place].runner_up > doubt))
            return false;
        *--start = nodes[place].edge;
    }
    word->count = end - start;
    memmove(word->ids, start, word->count * sizeof *start);
    return true;
}

static tm_status find_paths(const void *model, new_word *words, size_t count) {
    for (new_word *word = words; word < words + count; word++) {
        if (word->length == 1) { // which has no room for a close call, and no choice of paths
            const unigram *unigram = model;
            uint32_t piece = trie_find(&unigram->vocabulary->trie, word->bytes, 1);
            word->ids[0] = piece == NO_PIECE ? unigram->first_unknown : piece;
            word->count = 1;
        } else if (word->length > LONGEST_CACHED || !find_sure_path(model, word)) {
            word->ids[0] = CLOSE_CALL;
            word->ids[1] = word->length;
            word->count = 2;
        }
    }
    return TM_OK;
}

// Turns worker->steps into ids. Cached paths do not hold where the score may start again from zero,
// so near there this gives up, and leaves `out` and `so_far` as they were.
static tm_status follow_paths(const unigram *unigram, worker *worker, const uint8_t *text,
                              float *so_far, tm_ids *out) {
    const lattice_edge *edges = unigram->edges;
    const uint32_t *step = worker->steps.items, *last = step + worker->steps.count;
    const uint32_t first_unknown = unigram->first_unknown;
    const float safe = LARGEST_SCORE - unigram->reach;
    float score = *so_far;
    tm_ids ids = *out;
    for (; step < last; step++) {
        if (UNLIKELY(!(fabsf(score) < safe)))
            return TM_OK;
        if (UNLIKELY(*step == CLOSE_CALL)) {
            float moved = score; // copies, so that the originals can stay in registers
            tm_ids longer = ids;
            TRY(encode_exactly(unigram, &worker->lattice, text, *++step, &moved, &longer));
            score = moved, ids.count = longer.count, text += *step;
            continue;
        }
        lattice_edge edge = edges[*step];
        if (*step < first_unknown)
            ids.items[ids.count++] = *step;
        else
            ids.count +=
                write_unknown(unigram->vocabulary, text, edge.length, ids.items + ids.count);
        score += edge.score;
        text += edge.length;
    }
    *so_far = score;
    out->count = ids.count;
    return TM_OK;
}

tm_status unigram_encode(const unigram *unigram, worker *worker, const uint8_t *text,
                         uint32_t length, tm_ids *out) {
    const uint32_t *bounds = worker->split.bounds;
    word_encoder encoder = {find_paths, unigram};
    float so_far = 0;
    for (uint32_t from = 0, size; from < length; from += size) {
        size_t count = cut_window(unigram->vocabulary, &worker->split, text, from, length);
        size_t before = out->count;
        size = bounds[count] - from;
        TRY(reserve_ids(out, size));
        if (unigram->reach < LARGEST_SCORE / 2) {
            worker->steps.count = 0;
            TRY(encode_words(&worker->cache, encoder, text, length, bounds, count, &worker->steps));
            TRY(follow_paths(unigram, worker, text + from, &so_far, out));
        }
        if (out->count == before)
            TRY(encode_exactly(unigram, &worker->lattice, text + from, size, &so_far, out));
    }
    return TM_OK;
}
