// The twin of reference/patterns/backtrack.py. It counts its steps and its entries exactly as that
// does, so the two give up on the same texts.
#ifndef TM_PATTERN_BACKTRACK_H
#define TM_PATTERN_BACKTRACK_H

#include "patterns/outcomes.h"
#include "patterns/parts.h"
#include "patterns/program.h"

typedef struct {
    const program *program;
    const uint8_t *text;
    uint32_t length;

    tm_ids stack; // of frames: see backtrack.c
    tm_ids slots;
    tm_ids trail; // pairs of a slot and its earlier value, to undo saves
    outcomes outcomes;
    int64_t steps_left, remembers_below;
    size_t room;

    uint32_t start;    // of the next attempt
    uint32_t last_end; // NO_MATCH before the first match
    bool owes_cut;     // at last_end, unless a match starts there
} backtracker;

// It starts from all zeros, and is to be freed even if this fails.
tm_status backtracker_start(backtracker *search, const program *program, const uint8_t *text,
                            uint32_t length);
void backtracker_free(backtracker *search);

// Lists the next cuts. The last of a text is at its end.
tm_status backtracker_cuts(backtracker *search, cuts *out);

#endif
