// The twin of reference/pipeline/models/word_level.py.
//
// Tables: words and their word_pieces, and a fallback.
#include "models/model.h"
#include "models/word_table.h"

typedef struct {
    stage base;
    word_table words;
    fallback fallback;
} word_level;

static tm_status build(stage *base, tables *tables) {
    word_level *self = (word_level *)base;
    self->fallback = read_fallback(tables);
    return word_table_build(&self->words, tables, "words", "word_pieces");
}

static void free_stage(stage *base) {
    word_table_free(&((word_level *)base)->words);
}

static tm_status tokenize(const stage *base, scratch *scratch, new_word *words, size_t count) {
    (void)scratch;
    const word_level *self = (const word_level *)base;
    for (new_word *word = words; word < words + count; word++) {
        word->ids[0] = find_word(&self->words, word->bytes, word->length);
        word->count = word->ids[0] != NO_PIECE
                          ? 1
                          : write_fallback(&self->fallback, word->bytes, word->length, word->ids);
    }
    return TM_OK;
}

STAGE(word_level, sizeof(word_level), build, free_stage, .run = run_model, .tokenize = tokenize);
