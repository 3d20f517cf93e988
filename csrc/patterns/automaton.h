// The twin of reference/patterns/automaton.py, which works on a window of the text at a time.
#ifndef TM_PATTERN_AUTOMATON_H
#define TM_PATTERN_AUTOMATON_H

#include "patterns/classes.h"
#include "patterns/lanes.h"
#include "patterns/parts.h"

typedef struct {
    class_table classes;
    state_row *backward, *forward;
    uint32_t backward_count;
    // The forward states are numbered anew: those that start a part come after `last_plain`.
    uint8_t marks[256];
    uint8_t last_plain;
} automaton;

// It starts from all zeros, and is to be freed even if this fails.
//
// Tables: class_count; backward and forward, with a row for each state; marks; those of classes.h.
tm_status read_automaton(automaton *automaton, tables *tables);
void automaton_free(automaton *automaton);

// It starts from all zeros, but for `memory`.
typedef struct {
    tm_bytes *memory;
    // The window: for each character its place, its class and the backward state there.
    uint32_t *places;
    uint8_t *classes, *ahead;
    size_t next, count; // the forward pass has come to `next`
    uint32_t end;       // the place after the window
    uint8_t state;      // of the forward pass
} automaton_scan;

// Lists the next cuts, which may be none. The last of a text is at its end.
tm_status automaton_cuts(const automaton *automaton, automaton_scan *scan, const uint8_t *text,
                         uint32_t length, cuts *out);

#endif
