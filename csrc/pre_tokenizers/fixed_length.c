// The twin of FixedLength. Table: length, in characters.
#include "pre_tokenizers/splitter.h"

typedef struct {
    stage base;
    uint32_t length;
} fixed_length;

static tm_status build(stage *base, tables *tables) {
    ((fixed_length *)base)->length = read_number(tables, "length", 1, UINT32_MAX);
    return tables_checked(tables);
}

static tm_status find_words(const stage *base, scratch *scratch, segment text, uint32_t from,
                            window *words) {
    uint32_t *bounds = scratch->ids.items, at = from;
    size_t count = 0;
    for (bounds[0] = at; at < text.length && count < WINDOW; bounds[++count] = at)
        for (uint32_t left = ((const fixed_length *)base)->length; left && at < text.length; left--)
            at += read_character(text.bytes + at, text.length - at).width;
    *words = (window){bounds, count};
    return TM_OK;
}

STAGE(fixed_length, sizeof(fixed_length), build, .run = run_splitter, .find_words = find_words);
