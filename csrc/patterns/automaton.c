#include "patterns/automaton.h"

enum { MOST_STATES = 256, WINDOW_BYTES = 4096 + 64, BLOCK = 64 };

// The given table has a row for each state, and ours has one for each input.
static tm_status transpose(const uint8_t *given, size_t states, size_t inputs,
                           const uint8_t *numbers, state_row **table) {
    if (!(*table = allocate_zeroed(inputs, sizeof **table)))
        return TM_NO_MEMORY;
    for (size_t state = 0; state < states; state++) {
        for (size_t input = 0; input < inputs; input++) {
            uint8_t next = given[state * inputs + input];
            if (next >= states)
                return TM_BAD_MODEL;
            (*table)[input][numbers[state]] = numbers[next];
        }
    }
    return TM_OK;
}

tm_status read_automaton(automaton *automaton, tables *tables) {
    uint32_t class_count = read_number(tables, "class_count", 1, MOST_STATES), size, forward_count;
    const uint8_t *backward = read_array(tables, "backward", 1, &size);
    const uint8_t *marks = read_array(tables, "marks", 1, &forward_count);
    TRY(tables_checked(tables));
    uint32_t backward_count = automaton->backward_count = size / class_count;
    const uint8_t *forward =
        read_sized(tables, "forward", 1, (size_t)forward_count * backward_count);
    require(tables, size % class_count == 0 && backward_count && backward_count <= MOST_STATES);
    require(tables, forward_count && forward_count <= MOST_STATES && !(marks[0] & STARTS_PART));
    TRY(tables_checked(tables));

    uint8_t numbers[MOST_STATES];
    for (size_t state = 0; state < MOST_STATES; state++)
        numbers[state] = state;
    TRY(transpose(backward, backward_count, class_count, numbers, &automaton->backward));

    size_t plain = 0, cutting = MOST_STATES;
    for (size_t state = 0; state < forward_count; state++) {
        numbers[state] = marks[state] & STARTS_PART ? --cutting : plain++;
        automaton->marks[numbers[state]] = marks[state];
    }
    automaton->last_plain = plain - 1;
    TRY(transpose(forward, forward_count, backward_count, numbers, &automaton->forward));
    return read_class_table(&automaton->classes, tables, class_count);
}

void automaton_free(automaton *automaton) {
    class_table_free(&automaton->classes);
    tm_free(automaton->backward);
    tm_free(automaton->forward);
}

static tm_status reserve_window(automaton_scan *scan, size_t size) {
    scan->memory->count = 0;
    // find_cuts reads up to a block past the classes.
    TRY(reserve_bytes(scan->memory, size * (sizeof *scan->places + 2) + BLOCK));
    scan->places = (uint32_t *)scan->memory->items;
    scan->classes = (uint8_t *)(scan->places + size);
    scan->ahead = scan->classes + size;
    return TM_OK;
}

// The backward state at a window's end depends on the text beyond. But a few characters back, every
// state has led to the same one. Returns that character's index, or 0 if there is none in the
// window's second half.
static size_t settle(const automaton *automaton, const uint8_t *classes, size_t count,
                     uint8_t *settled) {
    uint8_t states[MOST_STATES];
    size_t distinct = automaton->backward_count;
    for (size_t i = 0; i < distinct; i++)
        states[i] = i;
    for (size_t at = count; at-- > count / 2;) {
        uint64_t seen[MOST_STATES / 64] = {0};
        size_t kept = 0;
        for (size_t i = 0; i < distinct; i++) {
            uint8_t state = states[kept] = automaton->backward[classes[at]][states[i]];
            kept += !has_bit(seen, state);
            set_bit(seen, state);
        }
        if ((distinct = kept) == 1) {
            *settled = states[0];
            return at;
        }
    }
    return 0;
}

// A window that does not settle is doubled, so the work stays linear.
static tm_status next_window(const automaton *automaton, automaton_scan *scan, const uint8_t *text,
                             uint32_t length) {
    uint32_t from = scan->end;
    uint8_t state = 0;
    for (size_t size = WINDOW_BYTES;; size *= 2) {
        uint32_t stop = from + smaller(size, length - from);
        TRY(reserve_window(scan, stop - from));
        scan->count = classify_text(&automaton->classes, text, from, stop, length, scan->places,
                                    scan->classes);
        if (stop == length) {
            scan->end = length;
            break;
        }
        if ((scan->count = settle(automaton, scan->classes, scan->count, &state))) {
            scan->end = scan->places[scan->count];
            break;
        }
    }
    scan->next = 0;
    size_t last = scan->count - 1;
    if (scan->count)
        run_table(automaton->backward, state, scan->classes + last, scan->ahead + last, scan->count,
                  -1);
    return TM_OK;
}

// A bit for each of 64 states that starts a part. The compiler compares many at once.
ALWAYS_INLINE uint64_t find_cuts(const uint8_t *states, uint8_t last_plain) {
    uint8_t is_cut[BLOCK];
    for (int i = 0; i < BLOCK; i++)
        is_cut[i] = states[i] > last_plain ? 0xFF : 0;
    uint64_t bits = 0;
    for (int i = 0; i < BLOCK; i += 8)
        bits |= top_bits(load64(is_cut + i)) << i;
    return bits;
}

ALWAYS_INLINE size_t list_cuts(const automaton *automaton, const uint8_t *states,
                               const uint32_t *places, size_t size, uint32_t *restrict cut_places,
                               uint8_t *restrict cut_marks) {
    size_t count = 0;
    for (size_t block = 0; block < size; block += BLOCK) {
        uint64_t bits = find_cuts(states + block, automaton->last_plain);
        if (size - block < BLOCK)
            bits &= ((uint64_t)1 << (size - block)) - 1;
        for (; bits; bits &= bits - 1, count++) {
            size_t i = block + trailing_zeros64(bits);
            cut_places[count] = places[i];
            if (cut_marks)
                cut_marks[count] = automaton->marks[states[i]];
        }
    }
    return count;
}

tm_status automaton_cuts(const automaton *automaton, automaton_scan *scan, const uint8_t *text,
                         uint32_t length, cuts *out) {
    if (scan->next == scan->count && scan->end < length)
        TRY(next_window(automaton, scan, text, length));
    size_t size = smaller(scan->count - scan->next, MOST_CUTS - 1);
    out->count = 0;
    if (size) {
        uint8_t *states = scan->classes + scan->next; // the classes have done their job
        const uint32_t *places = scan->places + scan->next;
        scan->state =
            run_table(automaton->forward, scan->state, scan->ahead + scan->next, states, size, 1);
        out->count = out->marks
                         ? list_cuts(automaton, states, places, size, out->places, out->marks)
                         : list_cuts(automaton, states, places, size, out->places, NULL);
        scan->next += size;
    }
    if (scan->next == scan->count && scan->end == length) {
        if (out->marks)
            out->marks[out->count] = automaton->marks[automaton->forward[0][scan->state]];
        out->places[out->count++] = length;
    }
    return TM_OK;
}
