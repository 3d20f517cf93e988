// The twin of reference/patterns/program.py.
#ifndef TM_PATTERN_PROGRAM_H
#define TM_PATTERN_PROGRAM_H

#include "runtime/tables.h"

typedef struct {
    uint64_t ascii[2];
    const uint32_t *bounds;
    size_t count;
} char_set;

typedef enum {
    OP_END,
    OP_CHAR,
    OP_CHAR_BEHIND,
    OP_CHOICE,
    OP_JOIN,
    OP_LOOK,
    OP_LOOK_NOT,
    OP_ATOMIC,
    OP_COMMIT,
    OP_SAVE,
    OP_SAME_TEXT,
    OP_LAST_MATCH_END,
} operation;

typedef struct {
    uint32_t op, after, argument;
} instruction;

typedef struct {
    const instruction *code;
    char_set *sets;
    uint32_t length, start, slot_count, set_count;
} program;

// It starts from all zeros, and is to be freed even if this fails.
//
// Tables: code, start and slot_count; set_bounds, the start and the stop of each range of each set;
// and set_ends, where in those each set ends.
tm_status read_program(program *program, tables *tables);
void program_free(program *program);

// A code point is in the set if an odd number of its bounds are no greater.
ALWAYS_INLINE bool is_within_bounds(const char_set *set, uint32_t code) {
    size_t passed = 0;
    for (size_t left = set->count; left; left /= 2)
        passed += set->bounds[passed + left / 2] <= code ? left - left / 2 : 0;
    return passed % 2;
}

ALWAYS_INLINE bool is_in_set(const char_set *set, uint32_t code) {
    return code < 128 ? has_bit(set->ascii, code) : is_within_bounds(set, code);
}

#endif
