// The stage that remembers each word's ids, so that the stages after it see only new words.
//
// It has no twin in Python. What follows it must depend on a word's bytes alone, and give at most
// one id for each of them.
//
// Table: after_unjoined, if the words have been split wherever the model joins no two bytes.
#include "runtime/stage.h"

typedef struct {
    stage base;
    const stage *model;
    bool splits_words;
    bool reaches_model[256]; // the bytes that all the stages in between leave alone
} cache;

typedef struct {
    const cache *cache;
    call *call;
} job;

// A model that knows little Chinese joins few of its characters, so bytes show nearly every split.
static bool seldom_joins_han(const byte_pairs *joined) {
    size_t count = 0, all = 0;
    for (int lead = 0xE4; lead <= 0xE9; lead++)
        for (int last = 0x80; last < 0xC0; last++, all++)
            count += has_bit(joined->bits, byte_pair(last, lead));
    return count < all / 8;
}

static tm_status build(stage *base, tables *tables) {
    cache *self = (cache *)base;
    const byte_pairs *joined = base->joined = base->next->joined;
    bool is_split = read_flag(tables, "after_unjoined") && joined && seldom_joins_han(joined);
    self->splits_words = base->next->type->split_words && !is_split;
    memset(self->reaches_model, true, sizeof self->reaches_model);
    const stage *later = base->next;
    for (; later->next; later = later->next)
        for (int byte = 0; byte < 256; byte++)
            self->reaches_model[byte] &=
                later->type->leaves_byte && later->type->leaves_byte(later, byte);
    self->model = later;
    return tables_checked(tables);
}

static bool reaches_model(const cache *self, const new_word *word) {
    bool reaches = true;
    for (uint32_t at = 0; at < word->length && reaches; at++)
        reaches = self->reaches_model[word->bytes[at]];
    return reaches;
}

static tm_status encode_by_stages(const job *job, new_word *word) {
    const stage *base = &job->cache->base;
    call inner = *job->call;
    inner.out = &scratch_of(base, &inner)->ids;
    inner.out->count = 0;
    TRY(pass_on(base, &inner, (segment){word->bytes, word->length, false}));
    if (inner.out->count > word->length)
        return TM_BAD_MODEL;
    if ((word->count = inner.out->count))
        memcpy(word->ids, inner.out->items, word->count * sizeof *word->ids);
    return TM_OK;
}

// A model is quickest on many words at once, so it gets each run of those that need no other stage.
static tm_status encode_new_words(const void *context, new_word *words, size_t count) {
    const job *job = context;
    const stage *model = job->cache->model;
    for (size_t start = 0, end; start < count; start = end + 1) {
        end = job->cache->base.next == model ? count : start;
        while (end < count && reaches_model(job->cache, &words[end]))
            end++;
        if (end > start)
            TRY(model->type->tokenize(model, scratch_of(model, job->call), words + start,
                                      end - start));
        if (end < count)
            TRY(encode_by_stages(job, &words[end]));
    }
    return TM_OK;
}

tm_status encode_cached(const stage *stage, call *call, word_encoder encoder, segment text,
                        window words, tm_ids *out) {
    // Every text comes by here, so this is where a batch can stop in the middle of a long one.
    enum { BETWEEN_CHECKS = 1 << 20 };
    call->unchecked += words.bounds[words.count] - words.bounds[0];
    if (UNLIKELY(call->unchecked >= BETWEEN_CHECKS) && call->source) {
        call->unchecked = 0;
        TRY(call->source->check(call->source->context));
    }
    return encode_words(&scratch_of(stage, call)->cache, encoder, text.bytes, text.length,
                        words.bounds, words.count, out);
}

static tm_status run_words(const stage *base, call *call, segment text, window words) {
    const stage *next = base->next;
    if (((const cache *)base)->splits_words)
        TRY(next->type->split_words(next, text, &words, scratch_of(next, call)));
    job job = {(const cache *)base, call};
    return encode_cached(base, call, (word_encoder){encode_new_words, &job}, text, words,
                         call->out);
}

static tm_status run(const stage *base, call *call, segment word) {
    return run_words(base, call, word, (window){(uint32_t[]){0, word.length}, 1});
}

STAGE(cache, sizeof(cache), build, .run = run, .run_words = run_words);
