#include "decoders/steps.h"

#include "decoders/runs.h"
#include "normalizers/normalizer.h"

enum { ALPHABET_END = 0x200, NO_BYTE = -1 };

struct step {
    step *next;
    tm_step kind;
    tm_which_pieces which;
    stage *normalizer;
    substring text;
    uint32_t most_at_start, most_at_end;
    bool ignores_bounds;
    int16_t byte_of[ALPHABET_END];
};

static const substring SPACE = {(const uint8_t *)" ", 1};
static const substring REPLACEMENT = {(const uint8_t *)REPLACEMENT_CHARACTER, REPLACEMENT_WIDTH};

// ---- Lists of pieces

static substring piece_at(const piece_list *list, size_t index) {
    uint32_t start = index ? list->ends.items[index - 1] : 0, end = list->ends.items[index];
    return (substring){start < end ? list->text.items + start : (const uint8_t *)"", end - start};
}

// What has been appended to the text since the last piece becomes the next.
static tm_status end_piece(piece_list *list) {
    if (list->text.count > UINT32_MAX)
        return TM_TOO_LONG;
    return append_ids(&list->ends, &(uint32_t){list->text.count}, 1);
}

tm_status add_piece(piece_list *list, substring piece) {
    TRY(append_text(&list->text, piece));
    return end_piece(list);
}

static void piece_list_free(piece_list *list) {
    tm_free(list->text.items);
    tm_free(list->ends.items);
}

// ---- What waits for later pieces

static substring held_by(const step_state *state) {
    return (substring){state->held.count ? state->held.items : (const uint8_t *)"",
                       state->held.count};
}

static tm_status hold(step_state *state, substring piece) {
    state->holds = true;
    state->held.count = 0;
    return append_text(&state->held, piece);
}

// ---- Steps that change each piece by itself

static substring after(substring piece, size_t count) {
    return (substring){piece.bytes + count, piece.length - count};
}

static tm_status normalize(const stage *normalizer, substring piece, tm_bytes work[2],
                           tm_bytes *out) {
    if (!piece.length)
        return TM_OK;
    work[0].count = 0;
    editor editor = {piece.bytes, piece.length, .out = &work[0], .work = &work[1]};
    TRY(normalizer->type->edit(normalizer, &editor));
    TRY(append_text(out, (substring){work[0].items, work[0].count}));
    return append_text(out, after((substring){editor.text, editor.length}, editor.done));
}

static tm_status space_out(substring piece, tm_bytes *out) {
    for (size_t width; piece.length; piece = after(piece, width)) {
        width = read_character(piece.bytes, piece.length).width;
        TRY(append_text(out, SPACE));
        TRY(append_text(out, (substring){piece.bytes, width}));
    }
    return append_text(out, SPACE);
}

static tm_status start_word(substring prefix, substring piece, tm_bytes *out) {
    if (!prefix.length || starts_with(piece.bytes, piece.length, prefix))
        return append_text(out, after(piece, prefix.length));
    TRY(append_text(out, SPACE));
    return append_text(out, piece);
}

static substring stripped(const step *self, substring piece) {
    size_t width = self->text.length;
    for (uint32_t left = self->most_at_start;
         left && starts_with(piece.bytes, piece.length, self->text); left--)
        piece = after(piece, width);
    for (uint32_t left = self->most_at_end;
         left && piece.length >= width &&
         starts_with(piece.bytes + piece.length - width, width, self->text);
         left--)
        piece.length -= width;
    return piece;
}

// A piece with a character outside the alphabet stands for its own text.
static tm_status unspell(const step *self, substring piece, tm_bytes *out) {
    TRY(reserve_bytes(out, piece.length));
    size_t end = out->count;
    for (size_t at = 0; at < piece.length;) {
        character next = read_character(piece.bytes + at, piece.length - at);
        if (next.code >= ALPHABET_END || self->byte_of[next.code] == NO_BYTE)
            return append_text(out, piece);
        out->items[end++] = self->byte_of[next.code];
        at += next.width;
    }
    out->count = end;
    return TM_OK;
}

// How many bytes are the start of a character that is then cut off, or else 1.
static size_t broken_width(substring text) {
    uint8_t completed[WIDEST_CHARACTER] = {text.bytes[0], 0x80, 0x80, 0x80};
    size_t width = 1;
    for (; width < smaller(text.length, WIDEST_CHARACTER - 1); width++) {
        completed[width] = text.bytes[width];
        if (!valid_width(completed, WIDEST_CHARACTER))
            break;
    }
    return width;
}

static tm_status repair_utf8(substring piece, tm_bytes *out) {
    while (piece.length) {
        size_t valid = 0;
        for (size_t width; valid < piece.length; valid += width)
            if (!(width = valid_width(piece.bytes + valid, piece.length - valid)))
                break;
        TRY(append_text(out, (substring){piece.bytes, valid}));
        if ((piece = after(piece, valid)).length) {
            TRY(append_text(out, REPLACEMENT));
            piece = after(piece, broken_width(piece));
        }
    }
    return TM_OK;
}

static tm_status respell(const step *self, substring piece, tm_bytes work[2], tm_bytes *out) {
    switch (self->kind) {
    case TM_STEP_NORMALIZE:
        return normalize(self->normalizer, piece, work, out);
    case TM_STEP_SPACE_OUT:
        return space_out(piece, out);
    case TM_STEP_START_WORDS:
        return start_word(self->text, piece, out);
    case TM_STEP_STRIP:
        return append_text(out, stripped(self, piece));
    default:
        return unspell(self, piece, out);
    }
}

static bool is_among(tm_which_pieces which, bool is_first, bool is_last) {
    if (which == TM_FIRST || which == TM_ALL_BUT_FIRST)
        return is_first == (which == TM_FIRST);
    return which == TM_ALL || is_last == (which == TM_LAST);
}

static bool contains(substring piece, substring text) {
    for (size_t at = 0; at + text.length <= piece.length; at++)
        if (!text.length || starts_with(piece.bytes + at, piece.length - at, text))
            return true;
    return false;
}

static tm_status add_respelled(const step *self, substring piece, bool changes, tm_bytes work[2],
                               piece_list *out) {
    TRY(changes ? respell(self, piece, work, &out->text) : append_text(&out->text, piece));
    return end_piece(out);
}

static tm_status respell_each(const step *self, step_state *state, const piece_list *in,
                              ending ending, tm_bytes work[2], piece_list *out) {
    size_t count = in->ends.count;
    if (state->holds && (count || ending)) {
        state->holds = false;
        TRY(add_respelled(self, held_by(state), count > 0, work, out));
    }
    for (size_t i = 0; i < count; i++, state->has_begun = true) {
        substring piece = piece_at(in, i);
        bool may_be_last = i + 1 == count;
        if (may_be_last && !ending && self->which == TM_ALL_BUT_LAST && contains(piece, self->text))
            return hold(state, piece);
        bool changes = is_among(self->which, !state->has_begun, may_be_last && ending);
        TRY(add_respelled(self, piece, changes, work, out));
    }
    return TM_OK;
}

// ---- Steps that take the pieces as one text

static substring text_of(const piece_list *list) {
    return (substring){list->text.count ? list->text.items : (const uint8_t *)"", list->text.count};
}

static tm_status fuse(step_state *state, substring text, ending ending, piece_list *out) {
    TRY(append_text(&state->held, text));
    return ending ? add_piece(out, held_by(state)) : TM_OK;
}

static tm_status read_utf8(step_state *state, substring text, ending ending, piece_list *out) {
    tm_bytes *held = &state->held;
    TRY(append_text(held, text));
    size_t kept = ending == ENDS ? 0 : unfinished_width(*held);
    TRY(repair_utf8((substring){held->items, held->count - kept}, &out->text));
    keep_last(held, kept);
    return end_piece(out);
}

static tm_status append_times(tm_bytes *out, substring text, size_t times) {
    for (; times; times--)
        TRY(append_text(out, text));
    return TM_OK;
}

// What would go from the end if the text ended now waits, and is only counted.
static tm_status strip_text(const step *self, step_state *state, substring text, piece_list *out) {
    substring mark = self->text;
    for (; !state->has_begun && state->dropped < self->most_at_start &&
           starts_with(text.bytes, text.length, mark);
         state->dropped++)
        text = after(text, mark.length);
    state->has_begun |= text.length > 0;
    size_t run = 0;
    for (; text.length >= mark.length &&
           starts_with(text.bytes + text.length - mark.length, mark.length, mark);
         run++)
        text.length -= mark.length;
    if (text.length)
        TRY(append_times(&out->text, mark, state->waiting));
    else
        run += state->waiting;
    TRY(append_text(&out->text, text));
    state->waiting = smaller(run, self->most_at_end);
    TRY(append_times(&out->text, mark, run - state->waiting));
    return end_piece(out);
}

// ---- Steps that join or drop pieces

static int hex_digit(uint8_t digit) {
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    return (digit | 0x20) >= 'a' && (digit | 0x20) <= 'f' ? (digit | 0x20) - 'a' + 10 : NO_BYTE;
}

// `tokenizers` reads the two digits as a number, and so takes a plus sign for the first.
static int byte_named(substring piece) {
    if (piece.length != 6 || memcmp(piece.bytes, "<0x", 3) || piece.bytes[5] != '>')
        return NO_BYTE;
    int high = piece.bytes[3] == '+' ? 0 : hex_digit(piece.bytes[3]);
    int low = hex_digit(piece.bytes[4]);
    return high == NO_BYTE || low == NO_BYTE ? NO_BYTE : 16 * high + low;
}

static tm_status end_run(tm_bytes *run, piece_list *out) {
    size_t length = run->count;
    run->count = 0;
    if (length && is_utf8(run->items, length))
        return add_piece(out, (substring){run->items, length});
    for (; length; length--)
        TRY(add_piece(out, REPLACEMENT));
    return TM_OK;
}

static tm_status byte_fallback(const piece_list *in, tm_bytes *run, ending ending,
                               piece_list *out) {
    for (size_t i = 0; i < in->ends.count; i++) {
        int byte = byte_named(piece_at(in, i));
        if (byte != NO_BYTE) {
            TRY(append_text(run, (substring){&(uint8_t){byte}, 1}));
        } else {
            TRY(end_run(run, out));
            TRY(add_piece(out, piece_at(in, i)));
        }
    }
    if (ending == BREAKS_OFF)
        run->count -= unfinished_width(*run);
    return ending ? end_run(run, out) : TM_OK;
}

static tm_status drop_repeats(step_state *state, const piece_list *in, piece_list *out) {
    for (size_t i = 0; i < in->ends.count; i++) {
        substring piece = piece_at(in, i), before = held_by(state);
        if (state->holds && piece.length == before.length &&
            starts_with(piece.bytes, piece.length, before))
            continue;
        TRY(hold(state, piece));
        TRY(add_piece(out, piece));
    }
    return TM_OK;
}

static tm_status run_step(const step *self, step_state *state, const piece_list *in, ending ending,
                          tm_bytes work[2], piece_list *out) {
    switch (self->kind) {
    case TM_STEP_BYTE_FALLBACK:
        return byte_fallback(in, &state->held, ending, out);
    case TM_STEP_REPAIR_UTF8:
        return read_utf8(state, text_of(in), ending, out);
    case TM_STEP_FUSE:
        return fuse(state, text_of(in), ending, out);
    case TM_STEP_DROP_REPEATS:
        return drop_repeats(state, in, out);
    case TM_STEP_DROP_EMPTY:
        for (size_t i = 0; i < in->ends.count; i++)
            if (piece_at(in, i).length)
                TRY(add_piece(out, piece_at(in, i)));
        return TM_OK;
    default:
        if (self->kind == TM_STEP_STRIP && self->ignores_bounds)
            return strip_text(self, state, text_of(in), out);
        return respell_each(self, state, in, ending, work, out);
    }
}

size_t count_steps(const step *chain) {
    size_t count = 0;
    for (; chain; chain = chain->next)
        count++;
    return count;
}

tm_status run_steps(const step *chain, step_state *states, ending ending, step_work *work) {
    for (; chain; chain = chain->next) {
        piece_list in = work->pieces;
        work->pieces = work->spare;
        work->spare = in;
        work->pieces.text.count = work->pieces.ends.count = 0;
        step_state fresh = {0}, *state = states ? states++ : &fresh;
        tm_status status = run_step(chain, state, &in, ending, work->bytes, &work->pieces);
        tm_free(fresh.held.items);
        TRY(status);
    }
    return TM_OK;
}

void step_work_free(step_work *work) {
    piece_list_free(&work->pieces);
    piece_list_free(&work->spare);
    tm_free(work->bytes[0].items);
    tm_free(work->bytes[1].items);
}

// ---- Building

static tm_status read_alphabet(step *self, tables *tables) {
    const uint32_t *alphabet = read_sized(tables, "alphabet", sizeof *alphabet, 256);
    TRY(tables_checked(tables));
    for (int code = 0; code < ALPHABET_END; code++)
        self->byte_of[code] = NO_BYTE;
    for (int byte = 0; byte < 256; byte++) {
        if (alphabet[byte] >= ALPHABET_END)
            return TM_BAD_MODEL;
        self->byte_of[alphabet[byte]] = byte;
    }
    return TM_OK;
}

static tm_status build_normalizer(step *self, const tm_stage_type *type, tables *tables) {
    if (!type || !type->edit)
        return TM_BAD_MODEL;
    if (!(self->normalizer = allocate_zeroed(1, type->size)))
        return TM_NO_MEMORY;
    *self->normalizer = (stage){.type = type, .kernels = &portable_kernels};
    return type->build(self->normalizer, tables);
}

static tm_status build(step *self, const tm_stage_type *type, tables *tables) {
    self->kind = read_number(tables, "step", 0, TM_STEP_DROP_EMPTY);
    self->which = read_number(tables, "which", 0, TM_ALL_BUT_LAST);
    self->text = read_text(tables, "text");
    self->most_at_start = read_number(tables, "most_at_start", 0, UINT32_MAX);
    self->most_at_end = read_number(tables, "most_at_end", 0, UINT32_MAX);
    self->ignores_bounds = read_flag(tables, "ignores_bounds");
    require(tables, self->kind != TM_STEP_STRIP || self->text.length);
    TRY(tables_checked(tables));
    if (self->kind == TM_STEP_NORMALIZE)
        return build_normalizer(self, type, tables);
    return self->kind == TM_STEP_UNSPELL ? read_alphabet(self, tables) : TM_OK;
}

tm_status add_step(step **chain, tm_stage description) {
    while (*chain)
        chain = &(*chain)->next;
    step *self = *chain = allocate_zeroed(1, sizeof *self);
    if (!self)
        return TM_NO_MEMORY;
    return build(self, description.type, &(tables){.given = description.tables});
}

void steps_free(step *chain) {
    for (step *next; chain; chain = next) {
        next = chain->next;
        if (chain->normalizer && chain->normalizer->type->free)
            chain->normalizer->type->free(chain->normalizer);
        tm_free(chain->normalizer);
        tm_free(chain);
    }
}
