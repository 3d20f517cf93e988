#include "training/cells.h"

// By twice a character's code, plus 1 where it continues a word: its piece plus 1, or 0 for none.
static void read_alphabet(uint32_t *piece_of, uint32_t piece_count, tables *tables) {
    const char *names[] = {"opening", "continuing"};
    for (int continues = 0; continues < 2; continues++) {
        const uint32_t *codes = read_sized(tables, names[continues], sizeof *codes, piece_count);
        for (uint32_t piece = 0; !tables->bad && piece < piece_count; piece++)
            if (codes[piece] < CODE_POINTS)
                piece_of[2 * codes[piece] + continues] = piece + 1;
    }
}

static tm_status append_word(cells *cells, substring word, uint64_t count, bool as_bytes,
                             const uint32_t *piece_of) {
    size_t start = cells->count, end = start;
    if (count > COUNT_BITS) {
        frequent_word noted = {count, start};
        TRY(append_text(&cells->frequent, (substring){(const uint8_t *)&noted, sizeof noted}));
    }
    uint32_t rest = STARTS_PIECE | (count > COUNT_BITS ? 0 : count);
    for (size_t at = 0; at < word.length;) {
        character next = as_bytes ? (character){word.bytes[at], 1}
                                  : read_character(word.bytes + at, word.length - at);
        uint32_t piece = piece_of[2 * next.code + (at > 0)];
        if (!piece)
            return TM_REFUSED;
        cells->items[end++] = (piece - 1) << PIECE_SHIFT | rest;
        at += next.width;
    }
    cells->items[end] = (uint32_t)GAP << PIECE_SHIFT;
    cells->count = end + 1;
    cells->corpus_size += (end - start) * count;
    return TM_OK;
}

tm_status lay_out_cells(cells *cells, const tm_words *words, tables *tables) {
    size_t most = words->text.count + word_total(words) + 1;
    if (most > UINT32_MAX)
        return TM_TOO_LONG;
    if (!(cells->items = allocate(most, sizeof *cells->items)))
        return TM_NO_MEMORY;
    cells->items[cells->count++] = (uint32_t)GAP << PIECE_SHIFT;
    uint32_t *piece_of = allocate_zeroed(2 * CODE_POINTS, sizeof *piece_of);
    if (!piece_of)
        return TM_NO_MEMORY;
    bool as_bytes = read_flag(tables, "as_bytes");
    cells->piece_count = read_number(tables, "piece_count", 0, GAP);
    read_alphabet(piece_of, cells->piece_count, tables);
    tm_status status = tables_checked(tables);
    for (size_t i = 0; i < word_total(words) && status == TM_OK; i++)
        status =
            append_word(cells, word_at(words, i), entry_at(words, i)->count, as_bytes, piece_of);
    tm_free(piece_of);
    return status;
}

void free_cells(cells *cells) {
    tm_free(cells->items);
    tm_free(cells->frequent.items);
}

uint64_t look_up_count(const cells *cells, size_t at) {
    const frequent_word *word = (const frequent_word *)cells->frequent.items;
    for (size_t left = cells->frequent.count / sizeof *word; left > 1; left -= left / 2)
        word += word[left / 2].start <= at ? left / 2 : 0;
    return word->count;
}
