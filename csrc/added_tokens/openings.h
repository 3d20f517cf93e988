// Skipping ordinary text: finding the next place whose two bytes could open an added token.
#ifndef TM_OPENINGS_H
#define TM_OPENINGS_H

#include "runtime/stage.h"

// A first byte, and the bits that all second bytes after it have in common.
typedef struct {
    uint8_t first, second, second_mask;
} lead;

typedef struct {
    byte_pairs pairs;
    lead leads[256];
    uint32_t lead_count;
} openings;

// On zeroed memory. No text may be empty.
void openings_build(openings *openings, strings texts);

// The text's length if there is none. Its last byte may count as one without being one.
size_t next_opening(const openings *openings, segment text, size_t at);

#endif
