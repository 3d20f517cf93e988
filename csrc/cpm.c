// The twin of reference/engines/cpm.py: cut, ask the cache, cover what it does not know, and
// filter.
#include "engine.h"
#include "jieba_cut.h"
#include "piece_table.h"
#include "space_filter.h"
#include "wordpiece.h"

typedef struct {
    tm_engine base;
    const tm_jieba *jieba;
    wordpiece wordpiece;
    piece_table pieces;
    space_filter filter;
} cpm;

// jieba leaves a space or a newline in these three words only.
static const char *with_stand_ins(const uint8_t *word, uint32_t length) {
    uint8_t last = word[length - 1];
    return last == ' ' ? "▂" : last != '\n' ? NULL : length == 1 ? "▃" : "\r▃";
}

static tm_status encode_new_words(const void *model, new_word *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        wordpiece_prefetch(model, words[i].bytes, words[i].length);
    for (new_word *word = words; word < words + count; word++) {
        const char *respelled =
            word->length <= 2 ? with_stand_ins(word->bytes, word->length) : NULL;
        word->count = wordpiece_cover(model, respelled ? (const uint8_t *)respelled : word->bytes,
                                      respelled ? strlen(respelled) : word->length, word->ids);
    }
    return TM_OK;
}

typedef struct {
    word_cache *cache;
    word_encoder encoder;
    const uint8_t *text;
    uint32_t length;
    tm_ids *out;
} job;

static tm_status take_words(void *context, const uint32_t *bounds, size_t count) {
    job *job = context;
    return encode_words(job->cache, job->encoder, job->text, job->length, bounds, count, job->out);
}

static tm_status encode(const tm_engine *engine, worker *worker, const uint8_t *text,
                        uint32_t length, tm_ids *out) {
    const cpm *cpm = (const void *)engine;
    size_t first = out->count;
    if (cpm->jieba) {
        job job = {&worker->cache, {encode_new_words, &cpm->wordpiece}, text, length, out};
        TRY(jieba_cut(cpm->jieba, text, length, (word_sink){take_words, &job}));
    } else {
        TRY(reserve_ids(out, (size_t)length + 1));
        out->count += wordpiece_cover(&cpm->wordpiece, text, length, out->items + first);
    }
    if (out->count > first)
        out->count = first + drop_spaces(&cpm->filter, out->items + first, out->count - first);
    return TM_OK;
}

static tm_status decode(const tm_engine *engine, const uint32_t *ids, size_t count, tm_bytes *out) {
    const cpm *cpm = (const void *)engine;
    tm_ids spaced = {0};
    tm_status status = restore_spaces(&cpm->filter, ids, count, &spaced);
    if (status == TM_OK)
        status = join_pieces(&cpm->pieces, spaced.items, spaced.count, out);
    tm_free(spaced.items);
    return status;
}

static void free_model(tm_engine *engine) {
    cpm *cpm = (void *)engine;
    wordpiece_free(&cpm->wordpiece);
    piece_table_free(&cpm->pieces);
    tm_free(cpm->filter.spacing);
}

static tm_status build(cpm *cpm, const tm_cpm_model *model) {
    const tm_wordpiece_model *wordpiece = &model->wordpiece;
    uint32_t count = model->pieces.count;
    if (wordpiece->starting.count > count || wordpiece->continuing.count > count ||
        wordpiece->unknown >= count)
        return TM_BAD_MODEL;
    TRY(piece_table_build(&cpm->pieces, model->pieces));
    TRY(wordpiece_build(&cpm->wordpiece, wordpiece));
    cpm->jieba = model->jieba;
    cpm->filter = (space_filter){duplicate(model->spacing, count, 1), count, model->space};
    return cpm->filter.spacing ? TM_OK : TM_NO_MEMORY;
}

tm_status tm_cpm_new(const tm_cpm_model *model, tm_options options, tm_engine **engine) {
    static const engine_methods methods = {
        .encode = encode, .decode = decode, .free_model = free_model};
    TRY(engine_new(sizeof(cpm), &methods, options, engine));
    return engine_built(build((cpm *)*engine, model), engine);
}
