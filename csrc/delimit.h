// The twins of the splits in reference/algorithms/delimit.py that real models use.
#ifndef TM_DELIMIT_H
#define TM_DELIMIT_H

#include "editor.h"
#include "split.h"

typedef struct delimiter {
    const tm_split *given;
    splitter by_class; // for GPT-2 and BERT
    // As in a splitter: a word may also be cut between two bytes that no merge joins.
    const byte_pairs *joined;
    uint32_t mark, mark_mask;
} delimiter;

void delimiter_init(delimiter *delimiter, const tm_split *given, const kernels *kernels,
                    const byte_pairs *joined);

// As split_window does. For BERT it only finds stretches that no word reaches out of.
size_t delimit_window(const delimiter *delimiter, split_scratch *scratch, const uint8_t *text,
                      uint32_t from, uint32_t length);

// The same for the patterns of cl100k and o200k, in delimit_patterns.c.
size_t match_window(const delimiter *delimiter, uint32_t *bounds, const uint8_t *text,
                    uint32_t from, uint32_t length);

#endif
