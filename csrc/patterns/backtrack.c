#include "patterns/backtrack.h"

enum { STEPS_BEFORE_REMEMBERING = 256, DEEPEST_BODY = 256 };

// What to return to: a choice, with the length of the trail then, or a join.
typedef struct {
    uint32_t pc, at, trail;
} frame;

#define OPEN_JOIN UINT32_MAX // in place of a trail's length
enum { FRAME = sizeof(frame) / sizeof(uint32_t) };

// The limits are those of limits.py.
tm_status backtracker_start(backtracker *search, const program *program, const uint8_t *text,
                            uint32_t length) {
    size_t characters = count_characters(text, length);
    search->program = program;
    search->text = text;
    search->length = length;
    search->steps_left = 100000 + smaller(256 + 2 * (size_t)program->length, 4096) * characters;
    search->room = 1000000 + 16 * characters;
    search->last_end = NO_MATCH;
    return reserve_ids(&search->slots, program->slot_count);
}

void backtracker_free(backtracker *search) {
    tm_free(search->stack.items);
    tm_free(search->slots.items);
    tm_free(search->trail.items);
    outcomes_free(&search->outcomes);
}

ALWAYS_INLINE tm_status push(backtracker *search, uint32_t pc, uint32_t at, uint32_t trail) {
    if (search->stack.count / FRAME + search->outcomes.count >= search->room)
        return TM_TOO_MUCH_WORK;
    TRY(reserve_ids(&search->stack, FRAME));
    uint32_t *top = search->stack.items + search->stack.count;
    top[0] = pc, top[1] = at, top[2] = trail;
    search->stack.count += FRAME;
    return TM_OK;
}

ALWAYS_INLINE frame pop(backtracker *search) {
    const uint32_t *top = search->stack.items + (search->stack.count -= FRAME);
    return (frame){top[0], top[1], top[2]};
}

static tm_status save(backtracker *search, uint32_t slot, uint32_t at) {
    if (search->trail.count >= OPEN_JOIN - 2)
        return TM_NO_MEMORY;
    TRY(reserve_ids(&search->trail, 2));
    search->trail.items[search->trail.count++] = slot;
    search->trail.items[search->trail.count++] = search->slots.items[slot];
    search->slots.items[slot] = at;
    return TM_OK;
}

ALWAYS_INLINE void undo_saves(backtracker *search, size_t trail) {
    for (; search->trail.count > trail; search->trail.count -= 2) {
        const uint32_t *last = search->trail.items + search->trail.count - 2;
        search->slots.items[last[0]] = last[1];
    }
}

// These three return the position after what they consume, or NO_MATCH.
ALWAYS_INLINE uint32_t consume(const backtracker *search, uint32_t set, uint32_t at) {
    if (at == search->length)
        return NO_MATCH;
    character next = read_character(search->text + at, search->length - at);
    return is_in_set(&search->program->sets[set], next.code) ? at + next.width : NO_MATCH;
}

static uint32_t consume_behind(const backtracker *search, uint32_t set, uint32_t at) {
    if (!at)
        return NO_MATCH;
    at = previous_character(search->text, at);
    return consume(search, set, at) == NO_MATCH ? NO_MATCH : at;
}

static uint32_t consume_saved(backtracker *search, uint32_t slot, uint32_t at) {
    uint32_t first = search->slots.items[slot], last = search->slots.items[slot + 1];
    if (first > last || last == NO_MATCH)
        return NO_MATCH;
    uint32_t size = last - first;
    search->steps_left -= count_characters(search->text + first, size);
    bool fits = size <= search->length - at;
    return fits && (!size || !memcmp(search->text + first, search->text + at, size)) ? at + size
                                                                                     : NO_MATCH;
}

static tm_status run(backtracker *search, uint32_t pc, uint32_t at, int depth, uint32_t *end);

// Runs a look-around or an atomic group, and drops the choices that it leaves.
static tm_status run_body(backtracker *search, uint32_t pc, uint32_t at, int depth, uint32_t *end) {
    if (depth == DEEPEST_BODY)
        return TM_BAD_MODEL;
    size_t height = search->stack.count, trail = search->trail.count;
    TRY(run(search, pc, at, depth + 1, end));
    if (*end == NO_MATCH)
        undo_saves(search, trail);
    while (search->stack.count > height) {
        frame left = pop(search);
        if (left.trail == OPEN_JOIN)
            TRY(remember_outcome(&search->outcomes, left.pc, left.at, *end));
    }
    return TM_OK;
}

static tm_status run(backtracker *search, uint32_t pc, uint32_t at, int depth, uint32_t *end) {
    const instruction *code = search->program->code;
    size_t height = search->stack.count;
    for (;;) {
        if (--search->steps_left < 0)
            return TM_TOO_MUCH_WORK;
        instruction now = code[pc];
        const outcome *known;
        uint32_t body_end;
        switch ((operation)now.op) {
        case OP_CHAR:
            at = consume(search, now.argument, at);
            break;
        case OP_CHOICE:
            TRY(push(search, now.argument, at, search->trail.count));
            break;
        case OP_JOIN:
            if ((known = find_outcome(&search->outcomes, pc, at))) {
                if ((*end = known->end) != NO_MATCH)
                    return TM_OK;
                at = NO_MATCH;
            } else if (search->steps_left < search->remembers_below) {
                TRY(push(search, pc, at, OPEN_JOIN));
            }
            break;
        case OP_END:
        case OP_COMMIT:
            *end = at;
            return TM_OK;
        case OP_CHAR_BEHIND:
            at = consume_behind(search, now.argument, at);
            break;
        case OP_LOOK:
        case OP_LOOK_NOT:
            TRY(run_body(search, now.argument, at, depth, &body_end));
            at = (body_end != NO_MATCH) == (now.op == OP_LOOK) ? at : NO_MATCH;
            break;
        case OP_ATOMIC:
            TRY(run_body(search, now.argument, at, depth, &body_end));
            at = body_end;
            break;
        case OP_SAVE:
            TRY(save(search, now.argument, at));
            break;
        case OP_SAME_TEXT:
            at = consume_saved(search, now.argument, at);
            break;
        case OP_LAST_MATCH_END:
            at = at == (search->last_end == NO_MATCH ? 0 : search->last_end) ? at : NO_MATCH;
            break;
        }
        pc = now.after;
        while (at == NO_MATCH) {
            if (search->stack.count == height) {
                *end = NO_MATCH;
                return TM_OK;
            }
            frame last = pop(search);
            if (last.trail == OPEN_JOIN) {
                TRY(remember_outcome(&search->outcomes, last.pc, last.at, NO_MATCH));
            } else {
                undo_saves(search, last.trail);
                pc = last.pc, at = last.at;
            }
        }
    }
}

static tm_status attempt(backtracker *search, uint32_t *end) {
    search->stack.count = search->trail.count = 0;
    for (size_t slot = 0; slot < search->program->slot_count; slot++)
        search->slots.items[slot] = NO_MATCH;
    search->remembers_below = search->steps_left - STEPS_BEFORE_REMEMBERING;
    TRY(run(search, search->program->start, search->start, 0, end));
    return *end < search->start ? TM_BAD_MODEL : TM_OK;
}

tm_status backtracker_cuts(backtracker *search, cuts *out) {
    for (out->count = 0; out->count < MOST_CUTS;) {
        uint32_t start = search->start, end;
        TRY(attempt(search, &end));
        uint8_t mark = search->owes_cut || start == search->length ? STARTS_PART : 0;
        if (end != NO_MATCH && end != search->last_end) {
            mark = STARTS_PART | (end > start ? IN_MATCH : EMPTY_MATCH);
            search->last_end = end;
        }
        if (out->marks)
            out->marks[out->count] = mark;
        out->places[out->count] = start;
        out->count += mark & STARTS_PART;
        if (start == search->length)
            break;
        search->owes_cut = mark & IN_MATCH;
        character first = read_character(search->text + start, search->length - start);
        search->start = mark & IN_MATCH ? end : start + first.width;
    }
    return TM_OK;
}
