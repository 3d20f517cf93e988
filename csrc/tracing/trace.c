// The first stage of a traced engine. It counts characters, and does the template's work too.
//
// Tables: before and after.
#include "tracing/trace.h"

typedef struct {
    stage base;
    const uint32_t *before, *after;
    uint32_t before_count, after_count;
} trace;

static tm_status build(stage *base, tables *tables) {
    trace *self = (trace *)base;
    self->before = read_pieces(tables, "before", &self->before_count);
    self->after = read_pieces(tables, "after", &self->after_count);
    return tables_checked(tables);
}

static tm_status add_template(call *call, const uint32_t *pieces, size_t count, uint32_t place) {
    const uint32_t no_word = UINT32_MAX;
    for (size_t i = 0; call->flags & TM_ADD_SPECIAL && i < count; i++)
        TRY(append_token(call->out, (traced_token){pieces[i], place, place, no_word}));
    return TM_OK;
}

static bool is_ascii(segment text) {
    uint8_t all = 0;
    for (size_t at = 0; at < text.length; at++)
        all |= text.bytes[at];
    return all < 0x80;
}

// Turns the edges of the tokens from `first` on into numbers of characters.
static tm_status count_to_edges(segment text, tm_ids *out, size_t first, tm_ids *room,
                                uint32_t *characters) {
    const uint32_t *character_of = NULL; // by byte
    *characters = text.length;
    if (!is_ascii(text)) {
        TRY(reserve_ids(room, text.length));
        uint32_t count = 0;
        for (size_t at = 0; at < text.length; at++)
            room->items[at] = (count += !continues_character(text.bytes[at])) - 1;
        character_of = room->items;
        *characters = count;
    }
    for (traced_token *it = token_at(out, first), *last = end_of_tokens(out); it < last; it++) {
        size_t start = smaller(byte_of(it->start), text.length - 1);
        size_t end = smaller(byte_of(it->end), text.length - 1);
        it->start = (character_of ? character_of[start] : start) + is_end(it->start);
        it->end = (character_of ? character_of[end] : end) + is_end(it->end);
    }
    return TM_OK;
}

static tm_status run(const stage *base, call *call, segment text) {
    const trace *self = (const trace *)base;
    if (text.length > LONGEST_TRACED)
        return TM_TOO_LONG;
    TRY(reserve_ids(call->out, TOKEN_SIZE)); // so that the stages never point into NULL
    TRY(add_template(call, self->before, self->before_count, 0));
    size_t first = call->out->count;
    call->frame = text.bytes;
    call->word = 0;
    TRY(pass_on(base, call, text));
    uint32_t characters;
    TRY(count_to_edges(text, call->out, first, &scratch_of(base, call)->ids, &characters));
    return add_template(call, self->after, self->after_count, characters);
}

STAGE(trace, sizeof(trace), build, .run = run, .takes_empty_text = true);
