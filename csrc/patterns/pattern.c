#include "patterns/pattern.h"

tm_status read_pattern(pattern *pattern, tables *tables) {
    uint32_t code_size;
    read_array(tables, "code", 1, &code_size);
    pattern->backtracks = code_size;
    return pattern->backtracks ? read_program(&pattern->program, tables)
                               : read_automaton(&pattern->automaton, tables);
}

void pattern_free(pattern *pattern) {
    automaton_free(&pattern->automaton);
    program_free(&pattern->program);
}

tm_status search_start(search *it, const pattern *pattern, substring text, tm_bytes *memory) {
    *it = (search){pattern, text, .scan.memory = memory};
    if (text.length >= NO_MATCH)
        return TM_TOO_LONG;
    if (!pattern->backtracks)
        return TM_OK;
    return backtracker_start(&it->backtracker, &pattern->program, text.bytes, text.length);
}

void search_end(search *search) {
    if (search->pattern->backtracks)
        backtracker_free(&search->backtracker);
}

static tm_status next_cuts(search *search, cuts *out) {
    if (search->pattern->backtracks)
        return backtracker_cuts(&search->backtracker, out);
    return automaton_cuts(&search->pattern->automaton, &search->scan, search->text.bytes,
                          search->text.length, out);
}

tm_status next_parts(search *search, uint32_t *bounds, uint8_t *marks, size_t *count) {
    for (*count = 0; !*count && !search->is_done;) {
        cuts found = {bounds + 1, marks ? marks + 1 : NULL, 0};
        TRY(next_cuts(search, &found));
        bounds[0] = search->place;
        if (marks)
            marks[0] = search->mark;
        if (found.count && bounds[1] == bounds[0]) { // a cut at the text's start ends no part
            memmove(bounds, bounds + 1, found.count * sizeof *bounds);
            if (marks)
                memmove(marks, marks + 1, found.count);
            found.count--;
        }
        search->place = bounds[found.count];
        search->mark = marks ? marks[found.count] : 0;
        search->is_done = search->place == search->text.length;
        *count = found.count;
    }
    return TM_OK;
}
