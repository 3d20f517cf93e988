#include "detokenize.h"

#include "normalize.h"

enum { STARTS_WITH_MARK = 1, PART_OF_CHARACTER, PRINTS_NOTHING };

static tm_status list_surfaces(detokenizer *detokenizer, const tm_sentencepiece_model *model,
                               tm_bytes *bytes, uint32_t *offsets) {
    for (uint32_t piece = 0; piece < model->pieces.count; piece++) {
        const uint8_t *spelling = model->pieces.bytes + model->pieces.offsets[piece];
        uint32_t length = model->pieces.offsets[piece + 1] - model->pieces.offsets[piece];
        TRY(reserve_bytes(bytes, (size_t)length + model->unknown_surface_size));
        uint8_t *out = bytes->items + bytes->count, type = model->types[piece];
        if (type == TM_UNKNOWN) {
            memcpy(out, model->unknown_surface, model->unknown_surface_size);
            bytes->count += model->unknown_surface_size;
        } else if (type == TM_BYTE) {
            bytes->items[bytes->count++] = 0; // until the caller sets it
        } else if (type != TM_CONTROL) {
            detokenizer->traits[piece] = starts_with_mark(spelling, length) ? STARTS_WITH_MARK : 0;
            bytes->count += copy_unmarked(out, spelling, length);
        }
        if (bytes->count > UINT32_MAX)
            return TM_BAD_MODEL;
        offsets[piece + 1] = bytes->count;
        if (offsets[piece + 1] == offsets[piece])
            detokenizer->traits[piece] = PRINTS_NOTHING;
    }
    for (int byte = 0; byte < 256 && model->byte_pieces; byte++) {
        uint32_t piece = model->byte_pieces[byte];
        if (model->types[piece] != TM_BYTE)
            return TM_BAD_MODEL;
        bytes->items[offsets[piece]] = byte;
        detokenizer->traits[piece] = byte >= 0x80 ? PART_OF_CHARACTER : 0;
    }
    return TM_OK;
}

tm_status detokenizer_build(detokenizer *detokenizer, const tm_sentencepiece_model *model) {
    uint32_t count = model->pieces.count;
    detokenizer->byte_fallback = model->byte_pieces != NULL;
    detokenizer->drop_one_space = model->normalizer.add_space;
    detokenizer->drop_all_spaces = model->normalizer.collapse_spaces;
    detokenizer->traits = allocate_zeroed(count, 1);
    uint32_t *offsets = allocate_zeroed(count + 1, sizeof *offsets);
    tm_bytes bytes = {0};
    tm_status status = detokenizer->traits && offsets
                           ? list_surfaces(detokenizer, model, &bytes, offsets)
                           : TM_NO_MEMORY;
    if (status == TM_OK)
        status =
            piece_table_build(&detokenizer->surfaces, (tm_strings){bytes.items, offsets, count});
    tm_free(offsets);
    tm_free(bytes.items);
    return status;
}

void detokenizer_free(detokenizer *detokenizer) {
    piece_table_free(&detokenizer->surfaces);
    tm_free(detokenizer->traits);
}

static tm_status append(tm_bytes *out, const void *bytes, size_t length) {
    TRY(reserve_bytes(out, length));
    memcpy(out->items + out->count, bytes, length);
    out->count += length;
    return TM_OK;
}

// How many of these ids are byte pieces that make one character. 0 if the first is a stray byte.
static uint32_t character_width(const detokenizer *detokenizer, const uint32_t *ids, size_t count) {
    uint8_t bytes[4] = {0};
    for (size_t i = 0; i < smaller(count, 4) && detokenizer->traits[ids[i]] == PART_OF_CHARACTER;
         i++)
        bytes[i] = *piece_bytes(&detokenizer->surfaces, ids[i]);
    return valid_width(bytes, 4);
}

// Everything between two stray bytes is joined in one go.
static tm_status join_around_strays(const detokenizer *detokenizer, const uint32_t *ids,
                                    size_t count, tm_bytes *out) {
    const piece_table *surfaces = &detokenizer->surfaces;
    size_t done = 0;
    for (size_t at = 0, width; at < count; at += width) {
        width = detokenizer->traits[ids[at]] == PART_OF_CHARACTER
                    ? character_width(detokenizer, ids + at, count - at)
                    : 1;
        if (UNLIKELY(!width)) {
            TRY(join_pieces(surfaces, ids + done, at - done, out));
            TRY(append(out, REPLACEMENT_CHARACTER, REPLACEMENT_WIDTH));
            done = at + (width = 1);
        }
    }
    return join_pieces(surfaces, ids + done, count - done, out);
}

// Stray bytes are rare, and it is quicker to look for them in the text than among the ids. The text
// shows them all, unless a piece that prints nothing stands inside a character.
static tm_status join_checked(const detokenizer *detokenizer, const uint32_t *ids, size_t count,
                              tm_bytes *out) {
    size_t start = out->count;
    TRY(join_pieces(&detokenizer->surfaces, ids, count, out));
    if (!detokenizer->byte_fallback)
        return TM_OK;
    bool has_bytes = false, may_hide = false, after_byte = false;
    for (size_t i = 0; i < count; i++) {
        uint8_t traits = detokenizer->traits[ids[i]];
        may_hide |= after_byte & (traits == PRINTS_NOTHING);
        has_bytes |= after_byte = traits == PART_OF_CHARACTER;
    }
    if (!has_bytes || (!may_hide && is_regular(out->items + start, out->count - start)))
        return TM_OK;
    out->count = start;
    return join_around_strays(detokenizer, ids, count, out);
}

tm_status detokenize(const detokenizer *detokenizer, const uint32_t *ids, size_t count,
                     tm_bytes *out) {
    const piece_table *surfaces = &detokenizer->surfaces;
    const uint8_t *traits = detokenizer->traits;
    bool beyond = false;
    for (size_t i = 0; i < count; i++)
        beyond |= ids[i] >= surfaces->count;
    if (beyond)
        return TM_UNKNOWN_ID;

    size_t done = 0;
    bool dropping = detokenizer->drop_one_space || detokenizer->drop_all_spaces;
    for (; dropping && done < count; done++) {
        uint32_t length = piece_length(surfaces, ids[done]);
        if (traits[ids[done]] == STARTS_WITH_MARK) {
            TRY(append(out, piece_bytes(surfaces, ids[done]) + 1, length - 1));
            dropping = detokenizer->drop_all_spaces && length == 1;
        } else if (length) {
            break;
        }
    }
    return done < count ? join_checked(detokenizer, ids + done, count - done, out) : TM_OK;
}
