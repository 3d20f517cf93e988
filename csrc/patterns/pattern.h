// Regular expressions: the twin of reference/patterns/pattern.py, run from its compiled tables.
#ifndef TM_PATTERN_H
#define TM_PATTERN_H

#include "patterns/automaton.h"
#include "patterns/backtrack.h"

enum { PART_BOUNDS = MOST_CUTS + 1 };

typedef struct {
    bool backtracks;
    automaton automaton;
    program program;
} pattern;

// It starts from all zeros, and is to be freed even if this fails. The tables are those of
// automaton.h, or else those of program.h.
tm_status read_pattern(pattern *pattern, tables *tables);
void pattern_free(pattern *pattern);

// One thread's way through one text.
typedef struct {
    const pattern *pattern;
    substring text;
    automaton_scan scan;
    backtracker backtracker;

    uint32_t place; // the last cut so far
    uint8_t mark;   // its mark
    bool is_done;
} search;

// It works in `memory`, and is to be ended even if this fails.
tm_status search_start(search *search, const pattern *pattern, substring text, tm_bytes *memory);
void search_end(search *search);

// Lists the next parts, or none at the text's end. Part i is text[bounds[i] .. bounds[i + 1]], and
// has marks[i]. Both need room for PART_BOUNDS. `marks` may be NULL, which is quicker.
// Once all parts are listed, search->mark is that of the text's end.
tm_status next_parts(search *search, uint32_t *bounds, uint8_t *marks, size_t *count);

#endif
