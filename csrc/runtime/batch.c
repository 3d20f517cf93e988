// Encoding a batch on several threads.
//
// Threads take slices of texts as they become free. The output must be in order, so only the thread
// that holds the next slice in that order may write to it. A slice that is finished early is
// parked, and appended by whichever thread gets there.
#include "platform/threads.h"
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

    monitor monitor; // guards the rest, and is signalled when a thread finishes
    size_t written;  // texts whose ids are in `out`
    finished_slice *parked;
    tm_status status;
    size_t finished; // threads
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
    monitor_lock(&batch->monitor);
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
    monitor_unlock(&batch->monitor);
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
    monitor_lock(&batch->monitor);
    bool is_next = slice->first == batch->written;
    tm_status status = batch->status;
    monitor_unlock(&batch->monitor);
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

static void finish_thread(batch *batch, tm_status status) {
    monitor_lock(&batch->monitor);
    if (batch->status == TM_OK)
        batch->status = status;
    batch->finished++;
    monitor_signal(&batch->monitor);
    monitor_unlock(&batch->monitor);
}

static void work(void *shared) {
    batch *batch = shared;
    tm_source source = batch->source;
    scratch *worker = borrow_worker(batch->engine);
    tm_slice slice;
    slice.loan = NULL;
    tm_status status = worker ? TM_OK : TM_NO_MEMORY;
    while (status == TM_OK && (status = source.lend(source.context, &slice)) == TM_OK &&
           slice.count)
        status = encode_slice(batch, worker, &slice);

    finish_thread(batch, status);
    if (slice.loan)
        source.end_loan(source.context, &slice);
    if (worker)
        return_worker(batch->engine, worker);
}

static void help(void *shared) {
    batch *batch = shared;
    if (!batch->source.run_helper(work, batch))
        finish_thread(batch, TM_OK); // the other threads take all the slices
}

// Only the caller's thread may be able to see a reason to stop, such as Ctrl-C. So it keeps asking.
static void wait_for(batch *batch, size_t threads) {
    enum { PAUSE_MILLISECONDS = 50 };
    monitor_lock(&batch->monitor);
    while (batch->finished < threads) {
        if (monitor_wait(&batch->monitor, PAUSE_MILLISECONDS))
            continue;
        monitor_unlock(&batch->monitor);
        tm_status status = batch->source.check(batch->source.context);
        monitor_lock(&batch->monitor);
        if (batch->status == TM_OK)
            batch->status = status;
    }
    monitor_unlock(&batch->monitor);
}

tm_status tm_encode_batch(tm_engine *engine, tm_source source, unsigned flags, unsigned threads,
                          tm_ids *out, int64_t *ends) {
    batch batch = {engine, source, flags, out, ends, .monitor = NEW_MONITOR};
    thread helpers[MOST_WORKERS];
    size_t started = 0;
    for (; started + 1 < smaller(threads, MOST_WORKERS); started++) {
        helpers[started] = (thread){.run = help, .argument = &batch};
        if (!thread_start(&helpers[started]))
            break; // the threads that did start do all the work
    }
    work(&batch);
    wait_for(&batch, started + 1);
    while (started)
        thread_join(&helpers[--started]);

    for (finished_slice *left; (left = batch.parked); free_finished(left))
        batch.parked = left->next;
    monitor_free(&batch.monitor);
    return batch.status;
}
