// Checking texts that come from a file.
#ifndef TM_CORPUS_TEXTS_H
#define TM_CORPUS_TEXTS_H

#include "runtime/text.h"

bool offsets_fit(tm_texts texts);

ALWAYS_INLINE substring text_at(tm_texts texts, size_t index) {
    const uint32_t *offset = texts.offsets + index;
    return (substring){texts.bytes + offset[0], offset[1] - offset[0]};
}

// The answer of is_utf8, far more quickly for a long text.
bool is_long_utf8(substring text);

#endif
