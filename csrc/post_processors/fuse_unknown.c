// The twin of reference/pipeline/post_processors/fuse_unknown.py. Table: unknown.
#include "tracing/trace.h"

typedef struct {
    stage base;
    uint32_t unknown;
} fuse_unknown;

static tm_status build(stage *base, tables *tables) {
    ((fuse_unknown *)base)->unknown = read_piece(tables, "unknown");
    return tables_checked(tables);
}

static tm_status fuse_tokens(uint32_t unknown, tm_ids *out, size_t from) {
    traced_token *first = token_at(out, from), *kept = first;
    for (const traced_token *it = first, *end = end_of_tokens(out); it < end; it++) {
        if (kept > first && it->piece == unknown && kept[-1].piece == unknown)
            kept[-1].end = it->end;
        else
            *kept++ = *it;
    }
    keep_tokens_before(out, kept);
    return TM_OK;
}

static tm_status run(const stage *base, call *call, segment text) {
    size_t first = call->out->count, kept = first;
    TRY(pass_on(base, call, text));
    uint32_t unknown = ((const fuse_unknown *)base)->unknown, *ids = call->out->items;
    if (call->frame)
        return fuse_tokens(unknown, call->out, first);
    bool after_unknown = false;
    for (size_t i = first, end = call->out->count; i < end; i++) {
        bool is_unknown = (ids[kept] = ids[i]) == unknown;
        kept += !(is_unknown & after_unknown);
        after_unknown = is_unknown;
    }
    call->out->count = kept;
    return TM_OK;
}

STAGE(fuse_unknown, sizeof(fuse_unknown), build, .run = run);
