// The twin of reference/engines/sentencepiece.py: normalize, and then cut by the model's algorithm.
#include "detokenize.h"
#include "merge_by_score.h"
#include "normalize.h"
#include "unigram.h"

typedef struct {
    tm_engine base;
    tm_algorithm algorithm;
    normalizer normalizer, denormalizer;
    vocabulary vocabulary;
    score_merger merger;
    unigram unigram;
    detokenizer detokenizer;
} sentencepiece;

static tm_status encode_by_merging(const sentencepiece *model, worker *worker, tm_bytes *normalized,
                                   tm_ids *out) {
    // The cache reads a key's worth at each word, and is slower where the text ends before that.
    TRY(reserve_bytes(normalized, sizeof(word_key)));
    memset(normalized->items + normalized->count, 0, sizeof(word_key));
    const uint8_t *text = normalized->items;
    size_t length = normalized->count, readable = length + sizeof(word_key);

    word_encoder encoder = {merge_by_score, &model->merger};
    const uint32_t *bounds = worker->split.bounds;
    for (uint32_t from = 0; from < length;) {
        size_t count = cut_window(&model->vocabulary, &worker->split, text, from, length);
        TRY(encode_words(&worker->cache, encoder, text, readable, bounds, count, out));
        from = bounds[count];
    }
    return TM_OK;
}

static tm_status encode_whole_words(const vocabulary *vocabulary, const uint8_t *text,
                                    uint32_t length, tm_ids *out) {
    TRY(reserve_ids(out, length));
    for (uint32_t start = 0, end = 0; start < length; start = end) {
        while (++end < length && !starts_with_mark(text + end, length - end)) {
        }
        uint32_t piece = trie_find(&vocabulary->trie, text + start, end - start);
        if (piece == NO_PIECE)
            out->count +=
                write_unknown(vocabulary, text + start, end - start, out->items + out->count);
        else
            out->items[out->count++] = piece;
    }
    return TM_OK;
}

static void fuse_unknowns(uint32_t unknown, tm_ids *ids, size_t from) {
    size_t kept = from;
    bool after_unknown = false;
    for (size_t i = from; i < ids->count; i++) {
        bool is_unknown = (ids->items[kept] = ids->items[i]) == unknown;
        kept += !(is_unknown & after_unknown);
        after_unknown = is_unknown;
    }
    ids->count = kept;
}

static tm_status encode(const tm_engine *engine, worker *worker, const uint8_t *given,
                        uint32_t given_length, tm_ids *out) {
    const sentencepiece *model = (const sentencepiece *)engine;
    const vocabulary *vocabulary = &model->vocabulary;
    tm_bytes *text = &worker->normalized;
    text->count = 0;
    TRY(normalize(&model->normalizer, given, given_length, text));
    if (model->normalizer.mark_spaces && !vocabulary->short_marks)
        TRY(spell_out_marks(text, 0));
    if (text->count > UINT32_MAX)
        return TM_TOO_LONG;

    size_t first = out->count;
    if (model->algorithm == TM_UNIGRAM)
        TRY(unigram_encode(&model->unigram, worker, text->items, text->count, out));
    else if (model->algorithm == TM_WORD)
        TRY(encode_whole_words(vocabulary, text->items, text->count, out));
    else
        TRY(encode_by_merging(model, worker, text, out));
    if (!vocabulary->byte_fallback)
        fuse_unknowns(vocabulary->unknown, out, first);
    return TM_OK;
}

static tm_status decode(const tm_engine *engine, const uint32_t *ids, size_t count, tm_bytes *out) {
    const sentencepiece *model = (const sentencepiece *)engine;
    if (!model->denormalizer.rules.units)
        return detokenize(&model->detokenizer, ids, count, out);
    tm_bytes text = {0};
    size_t first = out->count;
    tm_status status = detokenize(&model->detokenizer, ids, count, &text);
    if (status == TM_OK)
        status = normalize(&model->denormalizer, text.items, text.count, out);
    tm_free(text.items);
    return status == TM_OK && model->denormalizer.mark_spaces ? spell_out_marks(out, first)
                                                              : status;
}

static void free_model(tm_engine *engine) {
    sentencepiece *model = (sentencepiece *)engine;
    normalizer_free(&model->normalizer);
    normalizer_free(&model->denormalizer);
    vocabulary_free(&model->vocabulary);
    score_merger_free(&model->merger);
    unigram_free(&model->unigram);
    detokenizer_free(&model->detokenizer);
}

static tm_status build(sentencepiece *model, const tm_sentencepiece_model *given) {
    model->algorithm = given->algorithm;
    TRY(vocabulary_build(&model->vocabulary, given));
    for (uint32_t i = 0; i < given->symbol_count; i++) {
        uint32_t piece = given->symbols[i];
        if (piece >= given->pieces.count || given->types[piece] != TM_USER_DEFINED)
            return TM_BAD_MODEL;
        const uint32_t *offset = given->pieces.offsets + piece;
        TRY(trie_add(&model->normalizer.symbols, given->pieces.bytes + offset[0],
                     offset[1] - offset[0], piece));
    }
    TRY(normalizer_build(&model->normalizer, &given->normalizer));
    TRY(normalizer_build(&model->denormalizer, &given->denormalizer));
    TRY(detokenizer_build(&model->detokenizer, given));
    switch (given->algorithm) {
    case TM_UNIGRAM:
        return unigram_build(&model->unigram, &model->vocabulary, given);
    case TM_BPE:
    case TM_CHAR:
        return score_merger_build(&model->merger, &model->vocabulary, model->base.kernels, given);
    case TM_WORD:
        return TM_OK;
    }
    return TM_BAD_MODEL;
}

tm_status tm_sentencepiece_new(const tm_sentencepiece_model *model, tm_options options,
                               tm_engine **engine) {
    static const engine_methods methods = {encode, decode, free_model};
    TRY(engine_new(sizeof(sentencepiece), &methods, options, engine));
    return engine_built(build((sentencepiece *)*engine, model), engine);
}
