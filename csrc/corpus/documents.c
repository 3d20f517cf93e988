// Encoding documents into the very bytes that are written to a file.
#include "corpus/texts.h"
#include "runtime/engine.h"

static tm_status number_to_id(uint32_t *numbers, size_t count, tm_id_layout layout) {
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] >= layout.piece_count || layout.ids[numbers[i]] < 0)
            return TM_REFUSED;
        numbers[i] = layout.ids[numbers[i]];
    }
    return TM_OK;
}

static size_t width_of(tm_id_layout layout) {
    return layout.is_narrow ? sizeof(uint16_t) : sizeof(uint32_t);
}

static tm_status store(const uint32_t *ids, size_t count, tm_id_layout layout, tm_bytes *out) {
    if (!layout.is_narrow)
        return append_text(out, (substring){(const uint8_t *)ids, count * sizeof *ids});
    TRY(reserve_bytes(out, count * sizeof(uint16_t)));
    uint16_t *narrow = (uint16_t *)(out->items + out->count);
    for (size_t i = 0; i < count; i++)
        narrow[i] = ids[i];
    out->count += count * sizeof *narrow;
    return TM_OK;
}

// One document's ids stay in the processor's cache until they are stored.
static tm_status encode_each(tm_engine *engine, call *call, tm_texts texts, tm_id_layout layout,
                             tm_bytes *out, int64_t *ends) {
    tm_ids *ids = call->out;
    // Memory that is never touched costs nothing, and growing it later would.
    TRY(reserve_bytes(out, texts.length / 2 * width_of(layout)));
    for (size_t i = 0; i < texts.count; i++) {
        substring text = text_at(texts, i);
        ids->count = 0;
        TRY(run_engine(engine, call, text.bytes, text.length));
        if (layout.ids)
            TRY(number_to_id(ids->items, ids->count, layout));
        TRY(store(layout.before, layout.before_count, layout, out));
        TRY(store(ids->items, ids->count, layout, out));
        TRY(store(layout.after, layout.after_count, layout, out));
        ends[i] = out->count / width_of(layout);
    }
    return TM_OK;
}

tm_status tm_encode_documents(tm_engine *engine, tm_texts texts, unsigned flags,
                              tm_id_layout layout, tm_bytes *out, int64_t *ends) {
    if (!offsets_fit(texts))
        return TM_REFUSED;
    tm_ids ids = {0};
    call call = {borrow_worker(engine), &ids, .flags = flags};
    if (!call.scratches)
        return TM_NO_MEMORY;
    tm_status status = encode_each(engine, &call, texts, layout, out, ends);
    return_worker(engine, call.scratches);
    tm_free(ids.items);
    return status;
}
