// The twin of reference/algorithms/jieba_cut.py.
//
// A text is read a chunk at a time. A chunk holds whole blocks, so only a block that is longer than
// a chunk needs more memory.
#ifndef TM_JIEBA_CUT_H
#define TM_JIEBA_CUT_H

#include "cpm.h"

// Takes the words text[bounds[i] .. bounds[i + 1]], of which there is at least one.
typedef struct {
    tm_status (*take)(void *context, const uint32_t *bounds, size_t count);
    void *context;
} word_sink;

tm_status jieba_cut(const tm_jieba *jieba, const uint8_t *text, uint32_t length, word_sink sink);

#endif
