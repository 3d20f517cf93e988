#include "patterns/program.h"

static bool is_valid(const program *given, instruction instruction) {
    if (instruction.after >= given->length)
        return false;
    switch (instruction.op) {
    case OP_CHAR:
    case OP_CHAR_BEHIND:
        return instruction.argument < given->set_count;
    case OP_CHOICE:
    case OP_LOOK:
    case OP_LOOK_NOT:
    case OP_ATOMIC:
        return instruction.argument < given->length;
    case OP_SAVE:
        return instruction.argument < given->slot_count;
    case OP_SAME_TEXT:
        return (uint64_t)instruction.argument + 1 < given->slot_count;
    default:
        return instruction.op <= OP_LAST_MATCH_END;
    }
}

static tm_status read_sets(program *program, tables *tables) {
    uint32_t bound_count;
    const uint32_t *bounds = read_array(tables, "set_bounds", sizeof *bounds, &bound_count);
    const uint32_t *ends = read_array(tables, "set_ends", sizeof *ends, &program->set_count);
    if (!(program->sets = allocate_zeroed(program->set_count, sizeof *program->sets)))
        return TM_NO_MEMORY;
    for (uint32_t i = 0, first = 0; i < program->set_count; first = ends[i++]) {
        if (ends[i] < first || ends[i] > bound_count)
            return TM_BAD_MODEL;
        char_set *set = &program->sets[i];
        set->bounds = bounds + first;
        set->count = ends[i] - first;
        for (uint32_t code = 0; code < 128; code++)
            if (is_within_bounds(set, code))
                set_bit(set->ascii, code);
    }
    return TM_OK;
}

// A program that loops is not refused. It runs into the limits on backtracking.
tm_status read_program(program *program, tables *tables) {
    uint32_t size;
    program->code = read_array(tables, "code", sizeof(uint32_t), &size);
    program->length = size / 3;
    require(tables, size % 3 == 0);
    program->start = read_number(tables, "start", 0, (int64_t)program->length - 1);
    program->slot_count = read_number(tables, "slot_count", 0, program->length);
    TRY(read_sets(program, tables));
    for (size_t pc = 0; pc < program->length; pc++)
        require(tables, is_valid(program, program->code[pc]));
    return tables_checked(tables);
}

void program_free(program *program) {
    tm_free(program->sets);
}
