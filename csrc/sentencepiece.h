// The SentencePiece engine's interface. Also part of the cdef. Its texts may be any bytes.
#ifndef TM_SENTENCEPIECE_H
#define TM_SENTENCEPIECE_H

#include "tokenmirror.h"

// Both are numbered as in a model file.
typedef enum { TM_UNIGRAM = 1, TM_BPE, TM_WORD, TM_CHAR } tm_algorithm;
typedef enum {
    TM_NORMAL = 1,
    TM_UNKNOWN,
    TM_CONTROL,
    TM_USER_DEFINED,
    TM_UNUSED,
    TM_BYTE
} tm_piece_type;

typedef struct {
    const uint32_t *units; // the character map; none if `unit_count` is 0
    const uint8_t *replacements;
    uint32_t unit_count, replacements_size;
    bool add_space, add_at_end, collapse_spaces, mark_spaces;
} tm_normalizer;

typedef struct {
    tm_algorithm algorithm;
    tm_strings pieces;
    const uint8_t *types; // a tm_piece_type for each piece
    const float *scores;
    const uint32_t *symbols; // the user-defined pieces that are looked for in a text
    uint32_t symbol_count;
    const uint32_t *byte_pieces; // 256, or NULL for no byte fallback
    const uint8_t *unknown_surface;
    uint32_t unknown_surface_size;
    tm_normalizer normalizer;
    tm_normalizer denormalizer; // none if it has no character map
} tm_sentencepiece_model;

tm_status tm_sentencepiece_new(const tm_sentencepiece_model *model, tm_options options,
                               tm_engine **engine);

#endif
