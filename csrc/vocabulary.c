#include "vocabulary.h"

#include "normalize.h"

enum { LONGEST_PIECE = 7999 };

static bool is_usable(uint8_t type) {
    return type == TM_NORMAL || type == TM_USER_DEFINED;
}

static tm_status check_pieces(vocabulary *vocabulary, const tm_sentencepiece_model *model) {
    const piece_table *pieces = &vocabulary->spellings;
    vocabulary->unknown = NO_PIECE;
    for (uint32_t piece = 0; piece < pieces->count; piece++) {
        const uint8_t *bytes = piece_bytes(pieces, piece);
        uint32_t length = piece_length(pieces, piece);
        if (!length || length > LONGEST_PIECE || !is_utf8(bytes, length))
            return TM_BAD_MODEL;
        if (model->types[piece] == TM_UNKNOWN)
            vocabulary->unknown = piece;
        if (length == MARK_WIDTH && starts_with_mark(bytes, length) &&
            is_usable(model->types[piece]))
            vocabulary->short_marks = model->normalizer.mark_spaces && model->algorithm != TM_WORD;
    }
    vocabulary->byte_fallback = model->byte_pieces != NULL;
    for (int byte = 0; byte < 256 && model->byte_pieces; byte++)
        if ((vocabulary->byte_pieces[byte] = model->byte_pieces[byte]) >= pieces->count)
            return TM_BAD_MODEL;
    return vocabulary->byte_fallback || vocabulary->unknown != NO_PIECE ? TM_OK : TM_BAD_MODEL;
}

// No spelling grows, so the table is rewritten in place.
static void respell(vocabulary *vocabulary, const tm_sentencepiece_model *model) {
    piece_table *table = &vocabulary->spellings;
    table->offsets[0] = 0;
    for (uint32_t piece = 0; piece < table->count; piece++) {
        const uint8_t *bytes = model->pieces.bytes + model->pieces.offsets[piece];
        uint32_t length = model->pieces.offsets[piece + 1] - model->pieces.offsets[piece];
        uint8_t type = model->types[piece], *out = table->bytes + table->offsets[piece];
        bool may_match = is_usable(type) || (type == TM_UNUSED && model->algorithm == TM_BPE);
        if (!may_match || (model->normalizer.mark_spaces && memchr(bytes, ' ', length)))
            length = 0;
        else if (vocabulary->short_marks)
            length = copy_unmarked(out, bytes, length);
        else
            memcpy(out, bytes, length);
        table->offsets[piece + 1] = table->offsets[piece] + length;
    }
}

ALWAYS_INLINE uint16_t pair_at(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8;
}

tm_status vocabulary_build(vocabulary *vocabulary, const tm_sentencepiece_model *model) {
    const piece_table *spellings = &vocabulary->spellings;
    TRY(piece_table_build(&vocabulary->spellings, model->pieces));
    TRY(check_pieces(vocabulary, model));
    respell(vocabulary, model);
    TRY(trie_reserve(&vocabulary->trie, spellings->count + 1));
    for (size_t pair = 0; pair < sizeof vocabulary->cuts; pair++)
        vocabulary->cuts[pair] = !continues_character(pair >> 8);
    for (uint32_t piece = 0; piece < spellings->count; piece++) {
        const uint8_t *bytes = piece_bytes(spellings, piece);
        uint32_t length = piece_length(spellings, piece);
        if (length)
            TRY(trie_add(&vocabulary->trie, bytes, length, piece));
        for (uint32_t at = 0; at + 1 < length; at++)
            vocabulary->cuts[pair_at(bytes + at)] = false;
    }
    return TM_OK;
}

void vocabulary_free(vocabulary *vocabulary) {
    piece_table_free(&vocabulary->spellings);
    trie_free(&vocabulary->trie);
}

size_t cut_window(const vocabulary *vocabulary, split_scratch *scratch, const uint8_t *text,
                  uint32_t from, uint32_t length) {
    const uint8_t *cuts = vocabulary->cuts;
    uint32_t *bounds = scratch->bounds;
    size_t count = 0, at = from;
    bounds[0] = from;
    while (!count && at + 1 < length) {
        // Every place is written, and only a cut is kept: a branch would be mispredicted each word.
#pragma GCC unroll 8
        for (size_t stop = smaller(at + WINDOW, length - 1); at < stop; at++) {
            bounds[count + 1] = at + 1;
            count += cuts[pair_at(text + at)];
        }
    }
    if (at + 1 == length)
        bounds[++count] = length;
    return count;
}
