#include "runtime/engine.h"

// Each stage calls the next, so this bounds the stack. Normalizers in a row count as one.
enum { MOST_NESTED = 128 };

// ---- Workers

static size_t bytes_held(const scratch *it) {
    return it->texts[0].capacity + it->texts[1].capacity + it->work.capacity +
           it->ids.capacity * sizeof *it->ids.items;
}

static void free_buffers(scratch *it) {
    tm_free(it->texts[0].items);
    tm_free(it->texts[1].items);
    tm_free(it->work.items);
    tm_free(it->ids.items);
    *it = (scratch){.cache = it->cache};
}

static void free_worker(const tm_engine *engine, scratch *worker) {
    for (uint32_t i = 0; worker && i < engine->stage_count; i++) {
        free_buffers(&worker[i]);
        word_cache_free(&worker[i].cache);
    }
    tm_free(worker);
}

scratch *borrow_worker(tm_engine *engine) {
    scratch *worker;
    for (int i = 0; i < MOST_WORKERS; i++)
        if (atomic_load(&engine->idle[i]) && (worker = atomic_exchange(&engine->idle[i], NULL)))
            return worker;
    worker = allocate_zeroed(engine->stage_count, sizeof *worker);
    for (uint32_t i = 0; worker && i < engine->stage_count; i++)
        word_cache_init(&worker[i].cache, engine->first->kernels, &engine->cache_budget);
    return worker;
}

void return_worker(tm_engine *engine, scratch *worker) {
    enum { WORTH_KEEPING = 1 << 20 }; // one huge text must not hold its memory for ever
    for (uint32_t i = 0; i < engine->stage_count; i++)
        if (UNLIKELY(bytes_held(&worker[i]) > WORTH_KEEPING))
            free_buffers(&worker[i]);
    for (int i = 0; i < MOST_WORKERS; i++) {
        scratch *empty = NULL;
        if (atomic_compare_exchange_strong(&engine->idle[i], &empty, worker))
            return;
    }
    free_worker(engine, worker);
}

// ---- Encoding

tm_status run_engine(const tm_engine *engine, call *call, const uint8_t *text, size_t length) {
    const stage *first = engine->first;
    if (length > UINT32_MAX)
        return TM_TOO_LONG;
    if (!length && !first->type->takes_empty_text)
        return TM_OK;
    return first->type->run(first, call, (segment){text, length, .opens_text = true});
}

tm_status tm_encode(tm_engine *engine, const uint8_t *text, size_t length, unsigned flags,
                    tm_ids *out) {
    call call = {borrow_worker(engine), out, .flags = flags};
    if (!call.scratches)
        return TM_NO_MEMORY;
    tm_status status = run_engine(engine, &call, text, length);
    return_worker(engine, call.scratches);
    return status;
}

// ---- Building

// From the back, so that each stage can see what the ones after it allow.
static tm_status build_stages(tm_engine *engine, const tm_stage *stages, tm_options options) {
    const kernels *kernels = kernels_for(options.cpu);
    for (uint32_t index = engine->stage_count, nested = 0; index--;) {
        const tm_stage_type *type = stages[index].type;
        stage *next = engine->first;
        bool must_be_model = !next;
        if (!kernels || !type || (type->tokenize != NULL) != must_be_model)
            return TM_BAD_MODEL;
        if ((nested += !(type->edit && next->type->edit)) > MOST_NESTED)
            return TM_BAD_MODEL;
        stage *made = allocate_zeroed(1, type->size);
        if (!made)
            return TM_NO_MEMORY;
        *(engine->first = made) = (stage){type, next, kernels, .index = index};
        tables tables = {stages[index].tables, stages[index].partner, options.piece_count, false};
        TRY(type->build(made, &tables));
    }
    return TM_OK;
}

tm_status tm_engine_new(const tm_stage *stages, size_t count, tm_options options,
                        tm_engine **engine) {
    *engine = NULL;
    if (!count || count > UINT32_MAX || options.piece_count >= MOST_PIECES)
        return TM_BAD_MODEL;
    tm_engine *made = allocate_zeroed(1, sizeof *made);
    if (!made)
        return TM_NO_MEMORY;
    made->stage_count = count;
    atomic_init(&made->cache_budget, options.cache_bytes);
    tm_status status = build_stages(made, stages, options);
    if (status == TM_OK)
        *engine = made;
    else
        tm_engine_free(made);
    return status;
}

void tm_engine_free(tm_engine *engine) {
    if (!engine)
        return;
    for (int i = 0; i < MOST_WORKERS; i++)
        free_worker(engine, atomic_load(&engine->idle[i]));
    for (stage *each = engine->first, *next; each; each = next) {
        next = (stage *)each->next;
        if (each->type->free)
            each->type->free(each);
        tm_free(each);
    }
    tm_free(engine);
}
