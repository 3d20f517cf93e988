// The twin of reference/engines/hf.py.
#include "delimit.h"
#include "flagged_tokens.h"
#include "hf_bpe.h"
#include "hf_unigram.h"
#include "hf_wordpiece.h"
#include "piece_table.h"
#include "rewrite.h"

typedef struct {
    tm_engine base;
    const tm_hf_model *given;
    flagged_tokens raw_tokens, normalized_tokens;
    rewriter normalizers, first_markers, later_markers, word_normalizers;
    delimiter delimiter;
    hf_bpe bpe;
    hf_wordpiece wordpiece;
    hf_unigram unigram;
} hf;

// One call of `encode`.
typedef struct {
    const hf *hf;
    worker *worker;
    tm_ids *out;
    bool parse_special;
} call;

// ---- Words

static tm_status cover(const call *call, new_word *word) {
    const hf *hf = call->hf;
    const tm_split *split = &hf->given->split;
    tm_text text = {word->bytes, word->length};
    if (hf->given->words.kind == TM_WORD_UNIGRAM)
        return hf_unigram_cover(&hf->unigram, word, &call->worker->lattice);
    if (split->kind != TM_SPLIT_AS_BERT) {
        word->count = cover_word(&hf->wordpiece, text, word->ids);
        return TM_OK;
    }
    // BERT's normalizer makes no more characters of one than it has bytes, so the ids have room.
    TRY(rewrite(&hf->word_normalizers, &text, call->worker->rewritten, &call->worker->lattice));
    word->count = cover_bert_words(&hf->wordpiece, split->classes, text, word->ids);
    return TM_OK;
}

static tm_status cover_each(const void *call, new_word *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        TRY(cover(call, &words[i]));
    return TM_OK;
}

static tm_status encode_bounded(const call *call, tm_text text, size_t count) {
    const hf_bpe *bpe = &call->hf->bpe;
    word_encoder encoder = bpe->given ? hf_bpe_words(bpe) : (word_encoder){cover_each, call};
    return encode_words(&call->worker->cache, encoder, text.bytes, text.length,
                        call->worker->split.bounds, count, call->out);
}

static tm_status add_piece(tm_ids *out, uint32_t piece) {
    if (piece != NO_PIECE) {
        TRY(reserve_ids(out, 1));
        out->items[out->count++] = piece;
    }
    return TM_OK;
}

// ---- Stretches between added tokens

static tm_status encode_stretch(const call *call, tm_text text, bool opens_text) {
    const hf *hf = call->hf;
    worker *worker = call->worker;
    const rewriter *markers = opens_text ? &hf->first_markers : &hf->later_markers;
    if (markers->count)
        TRY(rewrite(markers, &text, worker->rewritten + 2, &worker->lattice));
    for (uint32_t from = 0; from < text.length;) {
        size_t count =
            delimit_window(&hf->delimiter, &worker->split, text.bytes, from, text.length);
        TRY(encode_bounded(call, text, count));
        from = worker->split.bounds[count];
    }
    return TM_OK;
}

static tm_status encode_raw_stretch(const call *call, tm_text text, bool opens_text) {
    const hf *hf = call->hf;
    if (hf->normalizers.count)
        TRY(rewrite(&hf->normalizers, &text, call->worker->rewritten, &call->worker->lattice));
    for (size_t at = 0; at < text.length;) {
        found_token token = next_token(&hf->normalized_tokens, text, at, call->parse_special);
        TRY(encode_stretch(call, (tm_text){text.bytes + at, token.start - at}, opens_text && !at));
        TRY(add_piece(call->out, token.piece));
        at = token.end;
    }
    return TM_OK;
}

static tm_status encode(const tm_engine *engine, worker *worker, const uint8_t *text,
                        uint32_t length, tm_ids *out) {
    const hf *hf = (const void *)(engine->lender ? engine->lender : engine);
    call call = {hf, worker, out, .parse_special = engine->lender};
    for (size_t at = 0; at < length;) {
        found_token token =
            next_token(&hf->raw_tokens, (tm_text){text, length}, at, call.parse_special);
        TRY(encode_raw_stretch(&call, (tm_text){text + at, token.start - at}, !at));
        TRY(add_piece(out, token.piece));
        at = token.end;
    }
    return TM_OK;
}

// For TM_SPLIT_ALREADY. The cache takes words end to end, so they are copied without their ends.
static tm_status encode_split(const tm_engine *engine, worker *worker, const uint8_t *text,
                              uint32_t length, tm_ids *out) {
    call call = {(const hf *)engine, worker, out, false};
    uint32_t *bounds = worker->split.bounds;
    worker->normalized.count = bounds[0] = 0;
    TRY(reserve_bytes(&worker->normalized, length));
    uint8_t *words = worker->normalized.items;
    for (size_t at = 0; at < length;) {
        size_t count = 0, size = 0;
        for (; at < length && text[at] != TM_TOKEN && count < WINDOW; at++) {
            bool ends = (words[size] = text[at]) == TM_END_OF_WORD;
            bounds[count + 1] = size += !ends;
            count += ends && size > bounds[count];
        }
        if (count)
            TRY(encode_bounded(&call, (tm_text){words, size}, count));
        if (at < length && text[at] == TM_TOKEN && (at += 4) <= length)
            TRY(add_piece(out, text[at - 3] | text[at - 2] << 8 | text[at - 1] << 16));
    }
    return TM_OK;
}

static tm_status decode(const tm_engine *engine, const uint32_t *ids, size_t count, tm_bytes *out) {
    const hf *hf = (const void *)(engine->lender ? engine->lender : engine);
    return hf->bpe.bytes ? tm_decode(hf->bpe.bytes, ids, count, out) : TM_UNKNOWN_ID;
}

// ---- Building

static void free_model(tm_engine *engine) {
    if (engine->lender)
        return;
    hf *hf = (void *)engine;
    flagged_tokens_free(&hf->raw_tokens);
    flagged_tokens_free(&hf->normalized_tokens);
    rewriter_free(&hf->normalizers);
    rewriter_free(&hf->first_markers);
    rewriter_free(&hf->later_markers);
    rewriter_free(&hf->word_normalizers);
    hf_bpe_free(&hf->bpe);
    wordpiece_free(&hf->wordpiece.wordpiece);
    trie_free(&hf->unigram.trie);
}

static tm_status build_words(hf *hf, const tm_words *words, tm_options options) {
    if (words->bpe.pieces.count >= MOST_PIECES || words->wordpiece.starting.count >= MOST_PIECES)
        return TM_BAD_MODEL;
    switch (words->kind) {
    case TM_BYTE_BPE:
    case TM_CHARACTER_BPE:
        return hf_bpe_build(&hf->bpe, words, options);
    case TM_WORDPIECE:
        hf->wordpiece.unknown = words->unknown;
        return wordpiece_build(&hf->wordpiece.wordpiece, &words->wordpiece);
    case TM_WORD_UNIGRAM:
        return hf_unigram_build(&hf->unigram, words);
    }
    return TM_BAD_MODEL;
}

static tm_status build(hf *hf, const tm_hf_model *given, tm_options options) {
    hf->given = given;
    // Words and whole texts are normalized in the same buffers.
    if ((given->word_normalizers.count && given->normalizers.count) ||
        (given->split.kind == TM_SPLIT_AS_BERT && given->words.kind != TM_WORDPIECE))
        return TM_BAD_MODEL;
    TRY(flagged_tokens_build(&hf->raw_tokens, &given->raw_tokens));
    TRY(flagged_tokens_build(&hf->normalized_tokens, &given->normalized_tokens));
    TRY(rewriter_build(&hf->normalizers, given->normalizers));
    TRY(rewriter_build(&hf->first_markers, given->first_markers));
    TRY(rewriter_build(&hf->later_markers, given->later_markers));
    TRY(rewriter_build(&hf->word_normalizers, given->word_normalizers));
    TRY(build_words(hf, &given->words, options));
    const byte_pairs *joined = hf->bpe.may_cut ? &hf->bpe.joined : NULL;
    delimiter_init(&hf->delimiter, &given->split, hf->base.kernels, joined);
    return TM_OK;
}

tm_status tm_hf_new(const tm_hf_model *model, tm_options options, tm_engine **engine) {
    static const engine_methods of_texts = {encode, decode, free_model},
                                of_words = {encode_split, decode, free_model};
    bool is_split = model->split.kind == TM_SPLIT_ALREADY;
    TRY(engine_new(sizeof(hf), is_split ? &of_words : &of_texts, options, engine));
    return engine_built(build((hf *)*engine, model, options), engine);
}

tm_status tm_hf_parsing_special(tm_engine *plain, tm_engine **engine) {
    if (plain->methods->encode != encode || plain->lender)
        return TM_BAD_MODEL;
    TRY(engine_new(sizeof **engine, plain->methods, (tm_options){0}, engine));
    (*engine)->lender = plain;
    return TM_OK;
}
