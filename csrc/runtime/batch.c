// Encoding a batch on several threads.
//
// Threads take slices of texts as they become free. The output must be in order, so only the thread
// that holds the next slice in that order may write to it. A slice that is finished early is
// parked, and appended by whichever thread gets there.
#define _DEFAULT_SOURCE // for clock_gettime
#include <pthread.h>
#include <time.h>

#include "runtime/engine.h"

typedef struct finished_slice {
    size_t first, count;
    tm_ids ids;
    struct finished_slice *next;
} finished_slice;

typedef struct {
    tm_engine *engine;
    tm_source source;
    unsigned flags;
    tm_ids *out;
    int64_t *ends;

    pthread_mutex_t lock; // for the rest
    size_t written;       // texts whose ids are in `out`
    finished_slice *parked;
    tm_status status;
    size_t finished; // threads
    pthread_cond_t one_finished;
} batch;

static void free_finished(finished_slice *slice) {
    if (slice)
        tm_free(slice->ids.items);
    tm_free(slice);
}

static tm_status append(batch *batch, const finished_slice *slice) {
    tm_ids *out = batch->out;
    for (size_t i = 0; i < slice->count; i++)
        batch->ends[slice->first + i] += out->count;
    return append_ids(out, slice->ids.items, slice->ids.count);
}

// Counts `written` more texts as written, parks a slice if one is given, and takes the parked slice
// that is next in order, if any.
static finished_slice *exchange(batch *batch, size_t written, finished_slice *to_park) {
    pthread_mutex_lock(&batch->lock);
    batch->written += written;
    if (to_park) {
        to_park->next = batch->parked;
        batch->parked = to_park;
    }
    finished_slice **link = &batch->parked;
    while (*link && (*link)->first != batch->written)
        link = &(*link)->next;
    finished_slice *due = *link;
    if (due)
        *link = due->next;
    pthread_mutex_unlock(&batch->lock);
    return due;
}

static tm_status encode_texts(batch *batch, scratch *worker, const tm_slice *slice, tm_ids *out) {
    call call = {worker, out, batch->flags, .source = &batch->source};
    for (size_t i = 0; i < slice->count; i++) {
        TRY(run_engine(batch->engine, &call, slice->texts[i], slice->lengths[i]));
        batch->ends[slice->first + i] = out->count;
    }
    return TM_OK;
}

static tm_status encode_slice(batch *batch, scratch *worker, const tm_slice *slice) {
    pthread_mutex_lock(&batch->lock);
    bool is_next = slice->first == batch->written;
    tm_status status = batch->status;
    pthread_mutex_unlock(&batch->lock);
    TRY(status);

    finished_slice *due;
    if (is_next) {
        TRY(encode_texts(batch, worker, slice, batch->out));
        due = exchange(batch, slice->count, NULL);
    } else {
        if (!(due = allocate(1, sizeof *due)))
            return TM_NO_MEMORY;
        *due = (finished_slice){.first = slice->first, .count = slice->count};
        if ((status = encode_texts(batch, worker, slice, &due->ids)) == TM_OK)
            due = exchange(batch, 0, due);
    }
    while (due && status == TM_OK && (status = append(batch, due)) == TM_OK) {
        size_t count = due->count;
        free_finished(due);
        due = exchange(batch, count, NULL);
    }
    free_finished(due);
    return status;
}

static void *work(void *shared) {
    batch *batch = shared;
    tm_source source = batch->source;
    scratch *worker = borrow_worker(batch->engine);
    tm_slice slice;
    slice.loan = NULL;
    tm_status status = worker ? TM_OK : TM_NO_MEMORY;
    while (status == TM_OK && (status = source.lend(source.context, &slice)) == TM_OK &&
           slice.count)
        status = encode_slice(batch, worker, &slice);

    pthread_mutex_lock(&batch->lock);
    if (batch->status == TM_OK)
        batch->status = status;
    batch->finished++;
    pthread_cond_signal(&batch->one_finished);
    pthread_mutex_unlock(&batch->lock);
    if (slice.loan)
        source.end_loan(source.context, &slice);
    if (worker)
        return_worker(batch->engine, worker);
    return NULL;
}

// Only the caller's thread may be able to see a reason to stop, such as Ctrl-C. So it keeps asking.
static void wait_for(batch *batch, size_t threads) {
    const long second = 1000000000, pause = second / 20;
    pthread_mutex_lock(&batch->lock);
    while (batch->finished < threads) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + pause) / second;
        until.tv_nsec = (until.tv_nsec + pause) % second;
        if (pthread_cond_timedwait(&batch->one_finished, &batch->lock, &until) == 0)
            continue;
        pthread_mutex_unlock(&batch->lock);
        tm_status status = batch->source.check(batch->source.context);
        pthread_mutex_lock(&batch->lock);
        if (batch->status == TM_OK)
            batch->status = status;
    }
    pthread_mutex_unlock(&batch->lock);
}

tm_status tm_encode_batch(tm_engine *engine, tm_source source, unsigned flags, unsigned threads,
                          tm_ids *out, int64_t *ends) {
    batch batch = {engine,
                   source,
                   flags,
                   out,
                   ends,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .one_finished = PTHREAD_COND_INITIALIZER};
    pthread_t helpers[MOST_WORKERS];
    size_t started = 0;
    // If the system has no more threads to give, the ones that did start do all the work.
    while (started + 1 < smaller(threads, MOST_WORKERS) &&
           pthread_create(&helpers[started], NULL, work, &batch) == 0)
        started++;
    work(&batch);
    wait_for(&batch, started + 1);
    while (started)
        pthread_join(helpers[--started], NULL);

    for (finished_slice *left; (left = batch.parked); free_finished(left))
        batch.parked = left->next;
    pthread_cond_destroy(&batch.one_finished);
    pthread_mutex_destroy(&batch.lock);
    return batch.status;
}
