// An engine is a chain of stages, and a pool of workers. A worker is the stages' scratch memory,
// which one thread at a time borrows.
#ifndef TM_ENGINE_H
#define TM_ENGINE_H

#include "runtime/stage.h"

enum { MOST_WORKERS = 64 };

struct tm_engine {
    stage *first;
    uint32_t stage_count;
    atomic_size_t cache_budget;
    // Atomics and no lock: a fork can lose a borrowed worker, but cannot inherit a held lock.
    _Atomic(scratch *) idle[MOST_WORKERS];
};

scratch *borrow_worker(tm_engine *engine); // NULL when out of memory
void return_worker(tm_engine *engine, scratch *worker);

// Appends to call->out.
tm_status run_engine(const tm_engine *engine, call *call, const uint8_t *text, size_t length);

#endif
