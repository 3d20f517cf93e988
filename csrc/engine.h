// What all engines share. An engine's model never changes. All that does change is in a worker,
// which one thread at a time borrows.
#ifndef TM_ENGINE_H
#define TM_ENGINE_H

#include "split.h"
#include "word_cache.h"

typedef struct {
    word_cache cache;
    split_scratch split;
    // For engines that work in stages. They hold nothing from one text to the next.
    tm_bytes normalized, lattice, rewritten[4];
    tm_ids steps;
} worker;

typedef struct {
    tm_status (*encode)(const tm_engine *, worker *, const uint8_t *text, uint32_t length,
                        tm_ids *);
    tm_status (*decode)(const tm_engine *, const uint32_t *ids, size_t count, tm_bytes *);
    void (*free_model)(tm_engine *);
} engine_methods;

enum { MOST_WORKERS = 64 };

// The first member of each engine's own struct.
struct tm_engine {
    const engine_methods *methods;
    const kernels *kernels;
    tm_engine *lender; // of the workers, if this is a variant of another engine
    atomic_size_t cache_budget;
    // Atomics and no lock: a fork can lose a borrowed worker, but cannot inherit a held lock.
    _Atomic(worker *) idle[MOST_WORKERS];
};

// Allocates `size` zeroed bytes that start with a tm_engine.
tm_status engine_new(size_t size, const engine_methods *methods, tm_options options,
                     tm_engine **engine);
// Ends a constructor: after a failure, frees the engine and leaves NULL.
tm_status engine_built(tm_status status, tm_engine **engine);

worker *borrow_worker(tm_engine *engine); // NULL when out of memory
void return_worker(tm_engine *engine, worker *worker);
tm_status encode_with(const tm_engine *engine, worker *worker, const uint8_t *text, size_t length,
                      tm_ids *out);

#endif
