// What a model is: the last stage, whose `tokenize` sets the ids of some words.
#ifndef TM_MODEL_H
#define TM_MODEL_H

#include "runtime/stage.h"

// The `run` of every model, for a word that has not come through a cache.
tm_status run_model(const stage *model, call *call, segment word);

// The twin of Fallback in reference/pipeline/models/base.py.
typedef struct {
    uint32_t unknown;            // or NO_PIECE
    const uint32_t *byte_pieces; // or NULL; any of them may be NO_PIECE
} fallback;

static inline fallback read_fallback(tables *tables) {
    return (fallback){read_piece(tables, "unknown"), read_byte_pieces(tables, "fallback_bytes")};
}

ALWAYS_INLINE bool falls_back_on_bytes(const fallback *fallback, const uint8_t *text,
                                       size_t length) {
    bool has_all = fallback->byte_pieces;
    for (size_t at = 0; has_all && at < length; at++)
        has_all = fallback->byte_pieces[text[at]] != NO_PIECE;
    return has_all;
}

// Writes the ids for text that has no piece, and returns how many: at most one for each byte.
ALWAYS_INLINE uint32_t write_fallback(const fallback *fallback, const uint8_t *text,
                                      uint32_t length, uint32_t *out) {
    if (!falls_back_on_bytes(fallback, text, length))
        return (*out = fallback->unknown) != NO_PIECE;
    for (uint32_t at = 0; at < length; at++)
        out[at] = fallback->byte_pieces[text[at]];
    return length;
}

// The same for ids that are written from the back: they end at `end`, and this returns their start.
ALWAYS_INLINE uint32_t *write_fallback_before(const fallback *fallback, const uint8_t *text,
                                              uint32_t length, uint32_t *end) {
    uint32_t count = write_fallback(fallback, text, length, end - length);
    return memmove(end - count, end - length, count * sizeof *end);
}

// Adds each two bytes that stand side by side in a piece.
void add_pairs_within(byte_pairs *pairs, strings pieces);

#endif
