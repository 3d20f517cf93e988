#include "hf_unigram.h"

#include <math.h>

// The best way to a place in the word: its score, and its last piece, with where that starts.
typedef struct {
    double score;
    uint32_t piece, start;
} node;

tm_status hf_unigram_build(hf_unigram *unigram, const tm_words *given) {
    unigram->given = given;
    TRY(trie_reserve(&unigram->trie, given->vocabulary_size + 1));
    for (uint32_t i = 0; i < given->vocabulary_size; i++) {
        tm_text piece = string_at(given->bpe.pieces, given->vocabulary[i]);
        if (piece.length)
            TRY(trie_add(&unigram->trie, piece.bytes, piece.length, given->vocabulary[i]));
    }
    return TM_OK;
}

ALWAYS_INLINE void offer(node *to, node way) {
    if (way.score > to->score)
        *to = way;
}

static void search(const hf_unigram *unigram, const uint8_t *text, uint32_t length, node *nodes) {
    const tm_words *given = unigram->given;
    for (size_t place = 0; place <= length; place++)
        nodes[place].score = place ? -INFINITY : 0;
    for (uint32_t start = 0, next; start < length; start = next) {
        double so_far = nodes[start].score;
        character c = read_character(text + start, length - start);
        const trie_step *step = trie_next(&unigram->trie, TRIE_ROOT, c.code);
        uint32_t end = next = start + c.width;
        if (step->piece == NO_PIECE)
            offer(&nodes[end], (node){so_far + given->unknown_score, given->unknown, start});
        for (;; end += c.width) {
            if (step->piece != NO_PIECE)
                offer(&nodes[end], (node){so_far + given->scores[step->piece], step->piece, start});
            if (!step->to || end == length)
                break;
            c = read_character(text + end, length - end);
            step = trie_next(&unigram->trie, step->to, c.code);
        }
    }
}

// Writes the pieces for a run of unknown text so that they end at `out`, and returns their start.
static uint32_t *spell_unknown(const hf_unigram *unigram, const uint8_t *text, uint32_t length,
                               uint32_t *out) {
    const uint32_t *byte_pieces = unigram->given->bpe.byte_pieces;
    uint32_t piece = trie_find(&unigram->trie, text, length);
    bool falls_back = piece == NO_PIECE && byte_pieces;
    for (uint32_t at = 0; falls_back && at < length; at++)
        falls_back = ((out - length)[at] = byte_pieces[text[at]]) != NO_PIECE;
    if (falls_back)
        return out - length;
    *--out = piece == NO_PIECE ? unigram->given->unknown : piece;
    return out;
}

tm_status hf_unigram_cover(const hf_unigram *unigram, new_word *word, tm_bytes *lattice) {
    lattice->count = 0;
    TRY(reserve_bytes(lattice, ((size_t)word->length + 1) * sizeof(node)));
    node *nodes = (node *)lattice->items;
    search(unigram, word->bytes, word->length, nodes);

    uint32_t *last = word->ids + word->length, *first = last;
    for (uint32_t end = word->length, start; end; end = start) {
        for (start = end; start && nodes[start].piece == unigram->given->unknown;)
            start = nodes[start].start;
        if (start < end) {
            first = spell_unknown(unigram, word->bytes + start, end - start, first);
        } else {
            *--first = nodes[end].piece;
            start = nodes[end].start;
        }
    }
    word->count = last - first;
    memmove(word->ids, first, word->count * sizeof *first);
    return TM_OK;
}
