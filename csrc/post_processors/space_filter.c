// The twin of reference/pipeline/post_processors/space_filter.py.
//
// Tables: space, and spaced, a flag for each piece.
#include "tracing/trace.h"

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

// Works in place, on one item or more, and returns how much is left. An item is `size` numbers, of
// which the first is its piece.
ALWAYS_INLINE size_t drop_spaces(const space_filter *self, uint32_t *items, size_t count,
                                 size_t size) {
    const uint8_t *spaced = self->spaced;
    uint32_t space = self->space, before = items[0];
    size_t kept = size;
    for (size_t i = size; i < count; i += size) {
        uint32_t piece = items[i];
        memmove(items + kept, items + i, size * sizeof *items);
        kept += size *
                !(piece == space && i + size < count && spaced[before] & spaced[items[i + size]]);
        before = piece;
    }
    return kept;
}

static tm_status run(const stage *base, call *call, segment text) {
    const space_filter *self = (const space_filter *)base;
    tm_ids *out = call->out;
    size_t first = out->count;
    TRY(pass_on(base, call, text));
    size_t count = out->count - first;
    if (count)
        out->count = first + (call->frame ? drop_spaces(self, out->items + first, count, TOKEN_SIZE)
                                          : drop_spaces(self, out->items + first, count, 1));
    return TM_OK;
}

STAGE(space_filter, sizeof(space_filter), build, .run = run);
