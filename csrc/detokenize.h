// The twin of reference/algorithms/detokenize.py.
#ifndef TM_DETOKENIZE_H
#define TM_DETOKENIZE_H

#include "piece_table.h"
#include "sentencepiece.h"

typedef struct {
    piece_table surfaces; // what each piece prints
    uint8_t *traits;
    bool byte_fallback, drop_one_space, drop_all_spaces;
} detokenizer;

// The model's pieces must have been checked. Free the detokenizer whatever the status.
tm_status detokenizer_build(detokenizer *detokenizer, const tm_sentencepiece_model *model);
void detokenizer_free(detokenizer *detokenizer);

// Appends UTF-8.
tm_status detokenize(const detokenizer *detokenizer, const uint32_t *ids, size_t count,
                     tm_bytes *out);

#endif
