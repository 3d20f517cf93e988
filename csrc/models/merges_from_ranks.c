// Turns the ranks of reference/pipeline/models/ranked_bpe.py into a list of merges, for bpe.c.
//
// There, any two neighbours that spell a piece may join. But the bytes of a piece join in the same
// order in every word that comes to hold it, since nothing outside them has taken part. So a piece
// is only ever made from one pair: the last two that are left when its own bytes are merged. If
// those never get down to two, the piece can only be a whole word.
//
// Tables:
//   pieces, ranks   the bytes of each piece, or none, and its number, which serves as its rank
#include "models/word_table.h"

enum { LONGEST_PIECE = 1024 }; // it bounds the work for each byte, since parts are kept in a row

typedef struct {
    uint32_t start, piece;
    uint32_t joined; // the piece that this part and the next spell, or NO_PIECE
} part;

static uint32_t spelled_by(const word_table *table, substring text, const part *parts,
                           size_t count) {
    return find_word(table, text.bytes + parts[0].start, parts[count].start - parts[0].start);
}

// Returns whether the text comes down to two pieces, which are then the first parts.
static bool merge_to_two(const word_table *table, const uint32_t *byte_pieces, substring text,
                         part *parts) {
    size_t count = text.length;
    for (uint32_t at = 0; at <= count; at++)
        parts[at] = (part){at, at < count ? byte_pieces[text.bytes[at]] : NO_PIECE, NO_PIECE};
    for (size_t at = 0; count > 2 && at + 1 < count; at++)
        parts[at].joined = spelled_by(table, text, parts + at, 2);
    while (count > 2) {
        size_t best = 0;
        for (size_t at = 1; at + 1 < count; at++)
            best = parts[at].joined < parts[best].joined ? at : best;
        if (parts[best].joined == NO_PIECE)
            return false;
        parts[best].piece = parts[best].joined;
        memmove(parts + best + 1, parts + best + 2, (--count - best) * sizeof *parts);
        if (count > 2 && best > 0)
            parts[best - 1].joined = spelled_by(table, text, parts + best - 1, 2);
        if (count > 2 && best + 1 < count)
            parts[best].joined = spelled_by(table, text, parts + best, 2);
    }
    return parts[0].piece != NO_PIECE && parts[1].piece != NO_PIECE;
}

static tm_status list_merges(const word_table *table, tm_merge_list *list) {
    uint32_t byte_pieces[256];
    for (int byte = 0; byte < 256; byte++)
        byte_pieces[byte] = find_word(table, &(uint8_t){byte}, 1);
    part parts[LONGEST_PIECE + 1];
    for (uint32_t i = 0; i < table->words.count; i++) {
        substring text = string_at(table->words, i);
        if (text.length > LONGEST_PIECE)
            return TM_BAD_MODEL;
        if (text.length < 2)
            continue;
        if (merge_to_two(table, byte_pieces, text, parts)) {
            TRY(append_ids(&list->lefts, &parts[0].piece, 1));
            TRY(append_ids(&list->rights, &parts[1].piece, 1));
            TRY(append_ids(&list->results, &table->pieces[i], 1));
        } else {
            TRY(append_ids(&list->whole_words, &table->pieces[i], 1));
        }
    }
    return TM_OK;
}

tm_status tm_merges_from_ranks(tm_tables given, uint32_t piece_count, tm_merge_list *list) {
    tables tables = {.given = given, .piece_count = piece_count};
    word_table table = {0};
    tm_status status = word_table_build(&table, &tables, "pieces", "ranks");
    if (status == TM_OK)
        status = list_merges(&table, list);
    word_table_free(&table);
    return status;
}
