// The twin of reference/algorithms/space_filter.py.
#ifndef TM_SPACE_FILTER_H
#define TM_SPACE_FILTER_H

#include "allocate.h"
#include "cpm.h"

typedef struct {
    uint8_t *spacing; // TM_SPACED_ flags for each piece
    uint32_t piece_count, space;
} space_filter;

// Works in place, on one piece or more, and returns how many are left.
size_t drop_spaces(const space_filter *filter, uint32_t *pieces, size_t count);

// Appends the pieces with their spaces.
tm_status restore_spaces(const space_filter *filter, const uint32_t *pieces, size_t count,
                         tm_ids *out);

#endif
