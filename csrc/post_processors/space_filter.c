// The twin of reference/pipeline/post_processors/space_filter.py.
//
// Tables: space, and spaced, a flag for each piece.
#include "runtime/stage.h"

typedef struct {
    stage base;
    const uint8_t *spaced;
    uint32_t space;
} space_filter;

static tm_status build(stage *base, tables *tables) {
    space_filter *self = (space_filter *)base;
    self->spaced = read_sized(tables, "spaced", 1, tables->piece_count);
    self->space = read_piece(tables, "space");
    return tables_checked(tables);
}

// Works in place, on one piece or more, and returns how many are left.
static size_t drop_spaces(const space_filter *self, uint32_t *pieces, size_t count) {
    const uint8_t *spaced = self->spaced;
    uint32_t space = self->space, before = pieces[0];
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        uint32_t piece = pieces[i];
        pieces[kept] = piece;
        kept += !(piece == space && i + 1 < count && spaced[before] & spaced[pieces[i + 1]]);
        before = piece;
    }
    return kept;
}

static tm_status run(const stage *base, call *call, segment text) {
    tm_ids *out = call->out;
    size_t first = out->count;
    TRY(pass_on(base, call, text));
    if (out->count > first)
        out->count =
            first + drop_spaces((const space_filter *)base, out->items + first, out->count - first);
    return TM_OK;
}

STAGE(space_filter, sizeof(space_filter), build, .run = run);
