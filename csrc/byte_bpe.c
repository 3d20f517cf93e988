// The twin of reference/engines/byte_bpe.py: split, ask the cache, and merge what it does not know.
#include "byte_bpe.h"

#include "merge_bytes.h"
#include "piece_table.h"

typedef struct {
    tm_engine base;
    piece_table pieces;
    byte_merges merges;
    uint32_t *whole_words, whole_word_count;
    splitter splitter;
} byte_bpe;

static uint32_t find_whole_word(const byte_bpe *bpe, const new_word *word) {
    for (uint32_t low = 0, high = bpe->whole_word_count; low < high;) {
        uint32_t middle = (low + high) / 2, piece = bpe->whole_words[middle];
        int64_t order = (int64_t)word->length - piece_length(&bpe->pieces, piece);
        if (!order &&
            !(order = memcmp(word->bytes, piece_bytes(&bpe->pieces, piece), word->length)))
            return piece;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NO_PIECE;
}

static tm_status encode_new_words(const void *model, new_word *words, size_t count) {
    const byte_bpe *bpe = model;
    for (size_t i = 0; bpe->whole_word_count && i < count; i++)
        words[i].count = (words[i].ids[0] = find_whole_word(bpe, &words[i])) != NO_PIECE;
    return merge_bytes(&bpe->merges, words, count);
}

static tm_status encode(const tm_engine *engine, worker *worker, const uint8_t *text,
                        uint32_t length, tm_ids *out) {
    const byte_bpe *bpe = (const byte_bpe *)engine;
    word_encoder encoder = {encode_new_words, bpe};
    const uint32_t *bounds = worker->split.bounds;
    for (uint32_t from = 0; from < length;) {
        size_t count = split_window(&bpe->splitter, &worker->split, text, from, length);
        TRY(encode_words(&worker->cache, encoder, text, length, bounds, count, out));
        from = bounds[count];
    }
    return TM_OK;
}

word_encoder byte_bpe_words(const tm_engine *engine) {
    return (word_encoder){encode_new_words, engine};
}

const byte_pairs *byte_bpe_joined(const tm_engine *engine) {
    return &((const byte_bpe *)engine)->merges.joined;
}

static tm_status decode(const tm_engine *engine, const uint32_t *ids, size_t count, tm_bytes *out) {
    return join_pieces(&((const byte_bpe *)engine)->pieces, ids, count, out);
}

static void free_model(tm_engine *engine) {
    byte_bpe *bpe = (byte_bpe *)engine;
    piece_table_free(&bpe->pieces);
    byte_merges_free(&bpe->merges);
    tm_free(bpe->whole_words);
}

static bool all_below(const uint32_t *values, size_t count, uint32_t limit) {
    for (size_t i = 0; i < count; i++)
        if (values[i] >= limit)
            return false;
    return true;
}

static tm_status build_merges(byte_bpe *bpe, const tm_byte_bpe_model *model) {
    const piece_table *pieces = &bpe->pieces;
    merge_rule *rules = allocate(model->merge_count, sizeof *rules);
    if (!rules)
        return TM_NO_MEMORY;
    for (uint32_t rank = 0; rank < model->merge_count; rank++) {
        uint32_t left = model->lefts[rank], right = model->rights[rank];
        rules[rank] = (merge_rule){pair_of(left, right), rank, model->results[rank]};
        if (piece_length(pieces, left)) {
            uint8_t last = piece_bytes(pieces, left)[piece_length(pieces, left) - 1];
            set_bit(bpe->merges.joined.bits, byte_pair(last, piece_bytes(pieces, right)[0]));
        }
    }
    const kernels *kernels = bpe->base.kernels;
    merges *merges = &bpe->merges.merges;
    tm_status status =
        model->singly ? merges_build_singly(merges, kernels, rules, model->merge_count)
                      : merges_build(merges, kernels, rules, model->merge_count, pieces->count);
    tm_free(rules);
    return status;
}

static tm_status build(byte_bpe *bpe, const tm_byte_bpe_model *model) {
    uint32_t limit = model->pieces.count, count = model->merge_count;
    if (!all_below(model->byte_pieces, 256, limit) || !all_below(model->lefts, count, limit) ||
        !all_below(model->rights, count, limit) || !all_below(model->results, count, limit) ||
        !all_below(model->whole_words, model->whole_word_count, limit))
        return TM_BAD_MODEL;
    TRY(piece_table_build(&bpe->pieces, model->pieces));
    TRY(build_merges(bpe, model));
    memcpy(bpe->merges.pieces, model->byte_pieces, sizeof bpe->merges.pieces);
    TRY(byte_merges_finish(&bpe->merges));
    bpe->whole_word_count = model->whole_word_count;
    bpe->whole_words = duplicate(model->whole_words, model->whole_word_count, sizeof(uint32_t));
    // A part of a word must not be taken for a whole word.
    const byte_pairs *joined = model->whole_word_count ? NULL : &bpe->merges.joined;
    if (model->classes)
        splitter_init(&bpe->splitter, bpe->base.kernels, model->classes, model->latin1, joined);
    return bpe->whole_words ? TM_OK : TM_NO_MEMORY;
}

tm_status tm_byte_bpe_new(const tm_byte_bpe_model *model, tm_options options, tm_engine **engine) {
    static const engine_methods methods = {encode, decode, free_model};
    TRY(engine_new(sizeof(byte_bpe), &methods, options, engine));
    return engine_built(build((byte_bpe *)*engine, model), engine);
}
