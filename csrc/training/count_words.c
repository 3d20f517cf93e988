// The stage that takes a model's place in training, and counts the words that reach it. No tables.
#include "corpus/texts.h"
#include "runtime/engine.h"
#include "training/words.h"

static tm_status build(stage *base, tables *tables) {
    (void)base, (void)tables;
    return TM_OK;
}

static tm_status run_words(const stage *base, call *call, segment text, window words) {
    (void)base;
    if (!call->counted)
        return TM_REFUSED;
    size_t skipped = smaller(call->counted->to_skip, words.count);
    call->counted->to_skip -= skipped;
    return count_each(call->counted, text.bytes, words.bounds + skipped, words.count - skipped);
}

static tm_status run(const stage *base, call *call, segment word) {
    return run_words(base, call, word, (window){(uint32_t[]){0, word.length}, 1});
}

// Only a word cache would call this, and the words that it knows would then go uncounted.
static tm_status tokenize(const stage *base, scratch *scratch, new_word *words, size_t count) {
    (void)base, (void)scratch, (void)words, (void)count;
    return TM_BAD_MODEL;
}

STAGE(count_words, sizeof(stage), build, .run = run, .run_words = run_words, .tokenize = tokenize);

tm_status tm_count_words(tm_engine *engine, tm_texts texts, size_t skipped, tm_words *words) {
    if (!offsets_fit(texts))
        return TM_REFUSED;
    tm_ids no_ids = {0};
    call call = {borrow_worker(engine), &no_ids, .counted = words};
    if (!call.scratches)
        return TM_NO_MEMORY;
    words->to_skip = skipped;
    tm_status status = TM_OK;
    for (size_t i = 0; i < texts.count && status == TM_OK; i++)
        status = run_engine(engine, &call, text_at(texts, i).bytes, text_at(texts, i).length);
    return_worker(engine, call.scratches);
    tm_free(no_ids.items);
    return status;
}
