// Turns the ranks of reference/pipeline/models/ranked_bpe.py into a list of merges, for bpe.c.
//
// There, any two neighbours that spell a piece may join. But the bytes of a piece join in the same
// order in every word that comes to hold it, since nothing outside them has taken part. So a piece
// is only ever made from one pair, its halves: the last two parts when its own bytes are merged.
// That needs only the halves of shorter pieces, so the shortest are taken first. A piece whose
// bytes never get down to two parts can only be a whole word.
//
// Tables:
//   pieces   the bytes of each piece, or none. A piece's number serves as its rank.
#include "models/merging/pair_table.h"
#include "runtime/bits.h"

enum { LONGEST_PIECE = 1024 }; // parts are kept in a row, so this bounds the work for each byte

typedef struct {
    uint32_t left, right;
} halves;

typedef struct {
    strings pieces;
    uint32_t byte_pieces[256];
    halves *halves_of; // by piece; `left` is NO_PIECE where there are none
    uint32_t *slots;   // a hash table of the pieces, by their halves
    uint32_t slot_count;
    uint32_t *next; // by piece: another of the same length, or NO_PIECE
} finder;

// The slot with the piece that has these halves, or else the empty one where it would go.
ALWAYS_INLINE uint32_t *slot_for(const finder *self, uint32_t left, uint32_t right) {
    for (uint32_t slot = scale(mix(pair_of(left, right), 0), self->slot_count);;) {
        uint32_t piece = self->slots[slot];
        if (piece == NO_PIECE ||
            (self->halves_of[piece].left == left && self->halves_of[piece].right == right))
            return &self->slots[slot];
        slot = slot + 1 < self->slot_count ? slot + 1 : 0;
    }
}

static void find_halves(finder *self, uint32_t piece) {
    substring text = string_at(self->pieces, piece);
    uint32_t parts[LONGEST_PIECE], joined[LONGEST_PIECE]; // joined[i] is parts i and i + 1
    size_t count = text.length;
    for (size_t at = 0; at < count; at++)
        if ((parts[at] = self->byte_pieces[text.bytes[at]]) == NO_PIECE)
            return;
    for (size_t at = 0; at + 1 < count; at++)
        joined[at] = *slot_for(self, parts[at], parts[at + 1]);
    while (count > 2) {
        size_t best = 0;
        for (size_t at = 1; at + 1 < count; at++)
            best = joined[at] < joined[best] ? at : best;
        if ((parts[best] = joined[best]) == NO_PIECE)
            return;
        count--;
        for (size_t at = best + 1; at < count; at++) {
            parts[at] = parts[at + 1];
            joined[at - 1] = joined[at];
        }
        if (best > 0)
            joined[best - 1] = *slot_for(self, parts[best - 1], parts[best]);
        if (best + 1 < count)
            joined[best] = *slot_for(self, parts[best], parts[best + 1]);
    }
    self->halves_of[piece] = (halves){parts[0], parts[1]};
    *slot_for(self, parts[0], parts[1]) = piece;
}

static tm_status find_all_halves(finder *self) {
    uint32_t first_of_length[LONGEST_PIECE + 1];
    memset(first_of_length, 0xFF, sizeof first_of_length);
    memset(self->byte_pieces, 0xFF, sizeof self->byte_pieces);
    memset(self->slots, 0xFF, self->slot_count * sizeof *self->slots);
    for (uint32_t piece = self->pieces.count; piece--;) {
        substring text = string_at(self->pieces, piece);
        if (text.length > LONGEST_PIECE)
            return TM_BAD_MODEL;
        if (text.length == 1)
            self->byte_pieces[text.bytes[0]] = piece;
        self->halves_of[piece].left = NO_PIECE;
        self->next[piece] = first_of_length[text.length];
        first_of_length[text.length] = piece;
    }
    for (size_t length = 2; length <= LONGEST_PIECE; length++)
        for (uint32_t piece = first_of_length[length]; piece != NO_PIECE; piece = self->next[piece])
            find_halves(self, piece);
    return TM_OK;
}

static tm_status list_merges(finder *self, tm_merge_list *list) {
    TRY(find_all_halves(self));
    for (uint32_t piece = 0; piece < self->pieces.count; piece++) {
        if (self->halves_of[piece].left != NO_PIECE) {
            TRY(append_ids(&list->lefts, &self->halves_of[piece].left, 1));
            TRY(append_ids(&list->rights, &self->halves_of[piece].right, 1));
            TRY(append_ids(&list->results, &piece, 1));
        } else if (string_at(self->pieces, piece).length > 1) {
            TRY(append_ids(&list->whole_words, &piece, 1));
        }
    }
    return TM_OK;
}

tm_status tm_merges_from_ranks(tm_tables given, tm_merge_list *list) {
    tables tables = {.given = given};
    finder self = {.pieces = read_strings(&tables, "pieces")};
    require(&tables, self.pieces.count <= MOST_PIECES);
    TRY(tables_checked(&tables));
    self.slot_count = 3 * self.pieces.count + 1;
    self.slots = allocate(self.slot_count, sizeof *self.slots);
    self.halves_of = allocate(self.pieces.count, sizeof *self.halves_of);
    self.next = allocate(self.pieces.count, sizeof *self.next);
    bool has_memory = self.slots && self.halves_of && self.next;
    tm_status status = has_memory ? list_merges(&self, list) : TM_NO_MEMORY;
    tm_free(self.slots);
    tm_free(self.halves_of);
    tm_free(self.next);
    return status;
}
