// A pattern cuts a text into parts: its matches, and the gaps between them.
#ifndef TM_PATTERN_PARTS_H
#define TM_PATTERN_PARTS_H

#include "runtime/bits.h"

// The bits of a mark, as in automaton.py.
enum { STARTS_PART = 1, IN_MATCH = 2, EMPTY_MATCH = 4 };

enum { MOST_CUTS = 4096 + 1 };

// Room for MOST_CUTS places where a part starts, and their marks. The text's end counts as such a
// place. Its start does only if a match is there.
typedef struct {
    uint32_t *places;
    uint8_t *marks; // NULL if only the places are wanted
    size_t count;
} cuts;

#endif
