#include "engine.h"

tm_status engine_new(size_t size, const engine_methods *methods, tm_options options,
                     tm_engine **engine) {
    const kernels *kernels = kernels_for(options.cpu);
    *engine = kernels ? allocate_zeroed(1, size) : NULL;
    if (!*engine)
        return kernels ? TM_NO_MEMORY : TM_BAD_MODEL;
    (*engine)->methods = methods;
    (*engine)->kernels = kernels;
    atomic_init(&(*engine)->cache_budget, options.cache_bytes);
    return TM_OK;
}

tm_status engine_built(tm_status status, tm_engine **engine) {
    if (status != TM_OK) {
        tm_engine_free(*engine);
        *engine = NULL;
    }
    return status;
}

static void free_stages(worker *worker) {
    tm_free(worker->normalized.items);
    tm_free(worker->lattice.items);
    tm_free(worker->steps.items);
    worker->normalized = worker->lattice = (tm_bytes){0};
    worker->steps = (tm_ids){0};
    for (int i = 0; i < 4; i++) {
        tm_free(worker->rewritten[i].items);
        worker->rewritten[i] = (tm_bytes){0};
    }
}

static void free_worker(worker *worker) {
    if (worker) {
        word_cache_free(&worker->cache);
        free_stages(worker);
    }
    tm_free(worker);
}

void tm_engine_free(tm_engine *engine) {
    if (!engine)
        return;
    for (int i = 0; i < MOST_WORKERS; i++)
        free_worker(atomic_load(&engine->idle[i]));
    engine->methods->free_model(engine);
    tm_free(engine);
}

worker *borrow_worker(tm_engine *engine) {
    engine = engine->lender ? engine->lender : engine;
    worker *worker;
    for (int i = 0; i < MOST_WORKERS; i++)
        if (atomic_load(&engine->idle[i]) && (worker = atomic_exchange(&engine->idle[i], NULL)))
            return worker;
    worker = allocate_zeroed(1, sizeof *worker);
    if (worker && word_cache_init(&worker->cache, engine->kernels, &engine->cache_budget) == TM_OK)
        return worker;
    free_worker(worker);
    return NULL;
}

void return_worker(tm_engine *engine, worker *returned) {
    enum { WORTH_KEEPING = 1 << 20 }; // one huge text must not hold its memory for ever
    engine = engine->lender ? engine->lender : engine;
    size_t held = returned->normalized.capacity + returned->lattice.capacity;
    for (int i = 0; i < 4; i++)
        held += returned->rewritten[i].capacity;
    if (held > WORTH_KEEPING)
        free_stages(returned);
    for (int i = 0; i < MOST_WORKERS; i++) {
        worker *empty = NULL;
        if (atomic_compare_exchange_strong(&engine->idle[i], &empty, returned))
            return;
    }
    free_worker(returned);
}

tm_status encode_with(const tm_engine *engine, worker *worker, const uint8_t *text, size_t length,
                      tm_ids *out) {
    if (length > UINT32_MAX)
        return TM_TOO_LONG;
    return engine->methods->encode(engine, worker, text, length, out);
}

tm_status tm_encode(tm_engine *engine, const uint8_t *text, size_t length, tm_ids *out) {
    worker *worker = borrow_worker(engine);
    if (!worker)
        return TM_NO_MEMORY;
    tm_status status = encode_with(engine, worker, text, length, out);
    return_worker(engine, worker);
    return status;
}

tm_status tm_decode(const tm_engine *engine, const uint32_t *ids, size_t count, tm_bytes *out) {
    return engine->methods->decode(engine, ids, count, out);
}
