// The twins of count_uses and score_detours in reference/algorithms/train_unigram.py.
//
// Tables: pieces, and their scores as 32-bit whole numbers.
#include "runtime/tables.h"
#include "runtime/trie.h"
#include "training/words.h"

struct tm_cutter {
    strings pieces;
    const int32_t *scores;
    trie trie;
};

// The best way to one byte of a text.
typedef struct {
    int64_t score;
    uint32_t start, piece; // of its last piece
} way;

#define NO_WAY INT64_MIN

// Viterbi's algorithm, without the piece `left_out`. It puts a way for each byte in `room`, and one
// for the end. In a tie the way that is found first stays, whose last piece is the longest.
static tm_status find_ways(const tm_cutter *self, substring text, uint32_t left_out,
                           tm_bytes *room) {
    TRY(reserve_bytes(room, (text.length + 1) * sizeof(way)));
    way *ways = (way *)room->items;
    for (size_t at = 0; at <= text.length; at++)
        ways[at].score = at ? NO_WAY : 0;
    for (size_t start = 0; start < text.length; start++) {
        if (ways[start].score == NO_WAY)
            continue;
        for (size_t end = start, node = 0; end < text.length;) {
            character next = read_character(text.bytes + end, text.length - end);
            if ((node = trie_child(&self->trie, node, next.code)) == NO_NODE)
                break;
            end += next.width;
            uint32_t piece = self->trie.nodes[node].string;
            if (!self->trie.nodes[node].ends_string || piece == left_out)
                continue;
            int64_t score = ways[start].score + self->scores[piece];
            if (score > ways[end].score)
                ways[end] = (way){score, start, piece};
        }
    }
    return ways[text.length].score == NO_WAY ? TM_REFUSED : TM_OK;
}

tm_status tm_count_uses(const tm_cutter *self, const tm_words *words, size_t first, size_t end,
                        uint64_t *uses) {
    tm_bytes room = {0};
    tm_status status = TM_OK;
    for (size_t i = first; i < smaller(end, word_total(words)); i++) {
        substring word = word_at(words, i);
        if ((status = find_ways(self, word, NO_PIECE, &room)) != TM_OK)
            break;
        const way *ways = (const way *)room.items;
        for (size_t at = word.length; at; at = ways[at].start)
            uses[ways[at].piece] += entry_at(words, i)->count;
    }
    tm_free(room.items);
    return status;
}

// A piece of one character has no detour, and gets 0.
tm_status tm_score_detours(const tm_cutter *self, int64_t *detours) {
    tm_bytes room = {0};
    tm_status status = TM_OK;
    for (uint32_t i = 0; i < self->pieces.count && status == TM_OK; i++) {
        substring piece = string_at(self->pieces, i);
        detours[i] = 0;
        if (count_characters(piece.bytes, piece.length) > 1 &&
            (status = find_ways(self, piece, i, &room)) == TM_OK)
            detours[i] = ((const way *)room.items)[piece.length].score;
    }
    tm_free(room.items);
    return status;
}

static tm_status build(tm_cutter *self, tables *tables) {
    self->pieces = read_utf8_strings(tables, "pieces");
    self->scores = read_sized(tables, "scores", sizeof *self->scores, self->pieces.count);
    TRY(tables_checked(tables));
    return trie_of_strings(&self->trie, self->pieces);
}

tm_status tm_cutter_new(tm_tables given, tm_cutter **cutter) {
    if (!(*cutter = allocate_zeroed(1, sizeof **cutter)))
        return TM_NO_MEMORY;
    tm_status status = build(*cutter, &(tables){.given = given});
    if (status != TM_OK) {
        tm_cutter_free(*cutter);
        *cutter = NULL;
    }
    return status;
}

void tm_cutter_free(tm_cutter *self) {
    if (self)
        trie_free(&self->trie);
    tm_free(self);
}
