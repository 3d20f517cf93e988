// The twin of reference/algorithms/join_pieces.py, with each piece respelled beforehand.
#include "editor.h"
#include "engine.h"
#include "piece_table.h"
#include "utf8.h"

typedef struct {
    tm_engine base;
    const tm_joiner_model *given;
    piece_table surfaces;
} joiner;

static tm_status replace_if_broken(tm_bytes *out, size_t start) {
    size_t count = out->count - start;
    if (is_utf8(out->items + start, count))
        return TM_OK;
    for (out->count = start; count; count--)
        TRY(append_text(out, (tm_text){(const uint8_t *)REPLACEMENT_CHARACTER, REPLACEMENT_WIDTH}));
    return TM_OK;
}

static void strip(const tm_joiner_model *given, tm_bytes *out, size_t start) {
    size_t end = start;
    for (uint32_t left = given->strip_count;
         left && starts_with(out->items + end, out->count - end, given->strip); left--)
        end += given->strip.length;
    if (end > start)
        memmove(out->items + start, out->items + end, out->count - end);
    out->count -= end - start;
}

static tm_status decode(const tm_engine *engine, const uint32_t *ids, size_t count, tm_bytes *out) {
    const joiner *joiner = (const void *)engine;
    const uint8_t *is_byte = joiner->given->is_byte;
    uint32_t piece_count = joiner->surfaces.count / 2;
    for (size_t i = 0; i < count; i++)
        if (ids[i] >= piece_count)
            return TM_UNKNOWN_ID;
    if (!count)
        return TM_OK;
    size_t text_start = out->count, run_start = out->count;
    uint32_t first = piece_count + ids[0];
    TRY(join_pieces(&joiner->surfaces, &first, 1, out));
    // Runs of bytes and runs of other pieces take turns.
    for (size_t start = 1, end = 1, of_bytes = is_byte[first];; start = end, of_bytes = !of_bytes) {
        while (end < count && is_byte[ids[end]] == of_bytes)
            end++;
        TRY(join_pieces(&joiner->surfaces, ids + start, end - start, out));
        if (of_bytes)
            TRY(replace_if_broken(out, run_start));
        run_start = out->count;
        if (end == count)
            break;
    }
    strip(joiner->given, out, text_start);
    return TM_OK;
}

static tm_status refuse_to_encode(const tm_engine *engine, worker *worker, const uint8_t *text,
                                  uint32_t length, tm_ids *out) {
    (void)engine, (void)worker, (void)text, (void)length, (void)out;
    return TM_BAD_MODEL;
}

static void free_model(tm_engine *engine) {
    piece_table_free(&((joiner *)engine)->surfaces);
}

tm_status tm_joiner_new(const tm_joiner_model *model, tm_options options, tm_engine **engine) {
    static const engine_methods methods = {refuse_to_encode, decode, free_model};
    TRY(engine_new(sizeof(joiner), &methods, options, engine));
    joiner *joiner = (void *)*engine;
    joiner->given = model;
    return engine_built(piece_table_build(&joiner->surfaces, model->surfaces), engine);
}
