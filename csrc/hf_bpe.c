#include "hf_bpe.h"

#include "piece_table.h"

// ---- Looking up a piece

// The slot of the piece that is spelled so, or else the empty one where it would go.
static uint32_t *slot_for(const hf_bpe *bpe, const uint8_t *bytes, size_t length) {
    uint64_t hash = length, rest = 0;
    size_t at = 0;
    for (; length - at >= 8; at += 8)
        hash = mix(hash, load64(bytes + at));
    for (; at < length; at++)
        rest = rest << 8 | bytes[at];
    for (uint32_t slot = scale(mix(hash, rest), bpe->slot_count);;) {
        if (bpe->slots[slot] == NO_PIECE)
            return &bpe->slots[slot];
        tm_text piece = string_at(bpe->given->bpe.pieces, bpe->slots[slot]);
        if (piece.length == length && !memcmp(piece.bytes, bytes, length))
            return &bpe->slots[slot];
        slot = slot + 1 < bpe->slot_count ? slot + 1 : 0;
    }
}

// ---- Encoding

static uint32_t write_symbols(const hf_bpe *bpe, const new_word *word) {
    const tm_words *given = bpe->given;
    uint32_t *out = word->ids;
    bool after_unknown = false;
    for (uint32_t at = 0, width; at < word->length; at += width) {
        const uint8_t *bytes = word->bytes + at;
        width = read_character(bytes, word->length - at).width;
        uint32_t piece = *bytes < 0x80 ? bpe->ascii_pieces[*bytes] : *slot_for(bpe, bytes, width);
        if (piece != NO_PIECE)
            *out++ = piece;
        else if (given->bpe.byte_pieces)
            for (uint32_t i = 0; i < width; i++)
                *out++ = given->bpe.byte_pieces[bytes[i]];
        else if (given->unknown != NO_PIECE && !(given->fuse_unknown && after_unknown))
            *out++ = given->unknown;
        after_unknown = piece == NO_PIECE;
    }
    return out - word->ids;
}

static tm_status merge_characters(const hf_bpe *bpe, new_word *words, size_t count) {
    merge_job jobs[MOST_NEW_WORDS];
    for (size_t i = 0; i < count; i++)
        jobs[i] = (merge_job){words[i].ids, write_symbols(bpe, &words[i])};
    TRY(merge_all(&bpe->merges, jobs, count));
    for (size_t i = 0; i < count; i++)
        words[i].count = jobs[i].count;
    return TM_OK;
}

static bool lacks_a_byte(const uint8_t *left_out, const new_word *word) {
    uint8_t lacks = 0;
    for (uint32_t at = 0; at < word->length; at++)
        lacks |= left_out[word->bytes[at]];
    return lacks;
}

// The bytes on both sides of one that is left out become neighbours, and may merge.
static tm_status merge_known_bytes(const hf_bpe *bpe, new_word *word) {
    uint8_t *kept = allocate_zeroed((size_t)word->length + PIECE_SLACK, 1);
    if (!kept)
        return TM_NO_MEMORY;
    new_word shorter = {.bytes = kept, .ids = word->ids};
    for (uint32_t at = 0; at < word->length; at++)
        if (!bpe->given->left_out[word->bytes[at]])
            kept[shorter.length++] = word->bytes[at];
    word_encoder bytes = byte_bpe_words(bpe->bytes);
    tm_status status = shorter.length ? bytes.encode(bytes.model, &shorter, 1) : TM_OK;
    word->count = shorter.count;
    tm_free(kept);
    return status;
}

static tm_status encode_new_words(const void *model, new_word *words, size_t count) {
    const hf_bpe *bpe = model;
    const tm_words *given = bpe->given;
    new_word rest[MOST_NEW_WORDS], *owners[MOST_NEW_WORDS];
    size_t left = 0;
    for (new_word *word = words; word < words + count; word++) {
        if (given->ignore_merges &&
            (word->ids[0] = *slot_for(bpe, word->bytes, word->length)) != NO_PIECE) {
            word->count = 1;
        } else if (given->left_out && UNLIKELY(lacks_a_byte(given->left_out, word))) {
            TRY(merge_known_bytes(bpe, word));
        } else {
            owners[left] = word;
            rest[left++] = *word;
        }
    }
    if (!left)
        return TM_OK;
    word_encoder bytes = byte_bpe_words(bpe->bytes);
    TRY(bpe->bytes ? bytes.encode(bytes.model, rest, left) : merge_characters(bpe, rest, left));
    for (size_t i = 0; i < left; i++)
        owners[i]->count = rest[i].count;
    return TM_OK;
}

word_encoder hf_bpe_words(const hf_bpe *bpe) {
    bool is_plain = bpe->bytes && !bpe->given->ignore_merges && !bpe->given->left_out;
    return is_plain ? byte_bpe_words(bpe->bytes) : (word_encoder){encode_new_words, bpe};
}

// ---- Building

static tm_status index_pieces(hf_bpe *bpe) {
    const tm_words *given = bpe->given;
    bpe->slot_count = 2 * given->vocabulary_size + 1;
    if (!(bpe->slots = allocate(bpe->slot_count, sizeof *bpe->slots)))
        return TM_NO_MEMORY;
    memset(bpe->slots, 0xFF, bpe->slot_count * sizeof *bpe->slots);
    for (uint32_t i = 0; i < given->vocabulary_size; i++) {
        tm_text piece = string_at(given->bpe.pieces, given->vocabulary[i]);
        if (piece.length && (given->ignore_merges ||
                             read_character(piece.bytes, piece.length).width == piece.length))
            *slot_for(bpe, piece.bytes, piece.length) = given->vocabulary[i];
    }
    for (uint8_t byte = 0; byte < 128; byte++)
        bpe->ascii_pieces[byte] = *slot_for(bpe, &byte, 1);
    return TM_OK;
}

static tm_status build_on_bytes(hf_bpe *bpe, tm_options options) {
    TRY(tm_byte_bpe_new(&bpe->given->bpe, options, &bpe->bytes));
    bpe->joined = *byte_bpe_joined(bpe->bytes);
    for (int byte = 0; byte < 256 && bpe->given->left_out; byte++) {
        for (int other = 0; other < 256 && bpe->given->left_out[byte]; other++) {
            set_bit(bpe->joined.bits, byte_pair(byte, other));
            set_bit(bpe->joined.bits, byte_pair(other, byte));
        }
    }
    bpe->may_cut = true;
    return TM_OK;
}

static bool is_spelled_as_byte(tm_text piece) {
    return starts_with(piece.bytes, piece.length, (tm_text){(const uint8_t *)"<0x", 3});
}

// The pairs that merges join show where a word falls apart, as long as each piece in a merge is
// spelled like its text, and no character is fused with its neighbour or left out.
static tm_status build_on_characters(hf_bpe *bpe, const kernels *kernels) {
    const tm_words *given = bpe->given;
    const tm_byte_bpe_model *model = &given->bpe;
    merge_rule *rules = allocate(model->merge_count, sizeof *rules);
    if (!rules)
        return TM_NO_MEMORY;
    bpe->may_cut = model->byte_pieces;
    for (uint32_t rank = 0; rank < model->merge_count; rank++) {
        uint32_t lefts = model->lefts[rank], rights = model->rights[rank];
        rules[rank] = (merge_rule){pair_of(lefts, rights), rank, model->results[rank]};
        tm_text left = string_at(model->pieces, lefts), right = string_at(model->pieces, rights);
        if (!left.length || !right.length || is_spelled_as_byte(left) || is_spelled_as_byte(right))
            bpe->may_cut = false;
        else
            set_bit(bpe->joined.bits, byte_pair(left.bytes[left.length - 1], right.bytes[0]));
    }
    tm_status status = merges_build_singly(&bpe->merges, kernels, rules, model->merge_count);
    tm_free(rules);
    return status;
}

tm_status hf_bpe_build(hf_bpe *bpe, const tm_words *given, tm_options options) {
    bpe->given = given;
    bool on_bytes = given->kind == TM_BYTE_BPE;
    TRY(on_bytes ? build_on_bytes(bpe, options)
                 : build_on_characters(bpe, kernels_for(options.cpu)));
    bpe->may_cut &= !given->ignore_merges; // a part of a word must not be taken for a whole one
    return given->ignore_merges || !on_bytes ? index_pieces(bpe) : TM_OK;
}

void hf_bpe_free(hf_bpe *bpe) {
    tm_engine_free(bpe->bytes);
    merges_free(&bpe->merges);
    tm_free(bpe->slots);
}
