#include "patterns/outcomes.h"

static tm_status grow(outcomes *table) {
    outcomes larger = *table;
    larger.capacity = table->capacity ? 2 * table->capacity : 256;
    if (!(larger.slots = allocate_zeroed(larger.capacity, sizeof *larger.slots)))
        return TM_NO_MEMORY;
    for (size_t i = 0; i < table->capacity; i++) {
        outcome old = table->slots[i];
        if (old.pc_plus_one)
            *outcome_slot(&larger, old.pc_plus_one - 1, old.at) = old;
    }
    tm_free(table->slots);
    *table = larger;
    return TM_OK;
}

tm_status remember_outcome(outcomes *table, uint32_t pc, uint32_t at, uint32_t end) {
    if (table->count >= table->capacity / 4 * 3)
        TRY(grow(table));
    outcome *slot = outcome_slot(table, pc, at);
    table->count += !slot->pc_plus_one;
    *slot = (outcome){pc + 1, at, end};
    if (at >= table->beyond)
        table->beyond = at + 1;
    return TM_OK;
}

void outcomes_free(outcomes *table) {
    tm_free(table->slots);
}
