// The twin of reference/streaming.py. Each push gives the very characters that it gives there.
#include "decoders/decoder.h"
#include "decoders/runs.h"

struct tm_stream {
    const tm_decoder *decoder;
    unsigned skips;
    bool at_start;
    uint8_t last_traits;
    uint32_t strip_left;
    tm_bytes run;             // bytes that cannot be read as text yet
    tm_bytes unmapped;        // text that the denormalizer has yet to see
    size_t waiting_of_prompt; // how many of the next characters to come out are the prompt's
    step_work work;
    size_t step_count;
    step_state states[];
};

static void restart(tm_stream *self) {
    self->at_start = true;
    self->last_traits = 0;
    self->strip_left = self->decoder->strip_most;
    self->run.count = self->unmapped.count = self->waiting_of_prompt = 0;
    for (step_state *state = self->states; state < self->states + self->step_count; state++)
        *state = (step_state){.held = {state->held.items, 0, state->held.capacity}};
}

// ---- From a piece to text

// Gives out the run, but for its last `kept` bytes.
static tm_status release(tm_stream *self, size_t kept, tm_bytes *out) {
    tm_bytes certain = {self->run.items, self->run.count - kept, 0};
    if (!certain.count)
        return TM_OK;
    TRY(self->decoder->all_bytes ? append_text(out, (substring){certain.items, certain.count})
                                 : append_repaired(self->decoder, certain, out));
    keep_last(&self->run, kept);
    return TM_OK;
}

// `surface` is NULL at the end.
static tm_status through_steps(tm_stream *self, const substring *surface, ending ending,
                               tm_bytes *out) {
    piece_list *pieces = &self->work.pieces;
    pieces->text.count = pieces->ends.count = 0;
    if (surface)
        TRY(add_piece(pieces, *surface));
    TRY(run_steps(self->decoder->steps, self->states, ending, &self->work));
    return append_text(out, (substring){pieces->text.items, pieces->text.count});
}

static tm_status add_surface(tm_stream *self, uint32_t piece, tm_bytes *out) {
    const tm_decoder *decoder = self->decoder;
    if (self->at_start) {
        piece += decoder->start_offset;
        self->at_start = decoder->traits[piece] & TM_STAYS_AT_START;
    }
    substring surface = string_at(decoder->surfaces, piece);
    if (decoder->steps)
        return through_steps(self, &surface, GOES_ON, out);
    if (!decoder->all_bytes && !(decoder->traits[piece] & TM_IS_BYTES)) {
        TRY(release(self, 0, out));
        return append_text(out, surface);
    }
    TRY(append_text(&self->run, surface));
    if (decoder->broken_utf8 == TM_REPLACE_WHOLE_RUN) // a later byte can spoil all before it
        return TM_OK;
    return release(self, unfinished_width(self->run), out);
}

// ---- What is then done to the new text, out[start:]

// Text waits while a longer rule could still start with it.
static size_t certain_length(const sentencepiece_normalizer *normalizer, tm_bytes text) {
    if (normalizer->add_space || normalizer->collapse_spaces) // these look at the whole text
        return 0;
    size_t at = 0;
    bool next[256];
    while (at < text.count &&
           !has_longer_rule(&normalizer->rules, text.items + at, text.count - at, next)) {
        size_t used = longest_rule(&normalizer->rules, text.items + at, text.count - at).used;
        used = used ? used : valid_width(text.items + at, text.count - at);
        at += used ? used : 1;
    }
    return at;
}

static tm_status denormalize(tm_stream *self, ending ending, tm_bytes *out, size_t start) {
    const sentencepiece_normalizer *normalizer = &self->decoder->denormalizer;
    tm_bytes *text = &self->unmapped;
    if (out->count > start)
        TRY(append_text(text, (substring){out->items + start, out->count - start}));
    out->count = start;
    size_t certain = ending ? text->count : certain_length(normalizer, *text);
    if (!certain)
        return TM_OK;
    TRY(sentencepiece_normalize(normalizer, text->items, certain, out));
    keep_last(text, text->count - certain);
    return TM_OK;
}

static void drop_prompt(tm_stream *self, tm_bytes *out, size_t start) {
    size_t end = start;
    for (; self->waiting_of_prompt && end < out->count; self->waiting_of_prompt--)
        do
            end++;
        while (end < out->count && continues_character(out->items[end]));
    if (end > start)
        memmove(out->items + start, out->items + end, out->count - end);
    out->count -= end - start;
}

static tm_status finish_text(tm_stream *self, ending ending, tm_bytes *out, size_t start) {
    if (self->strip_left)
        self->strip_left = strip_start(self->decoder, self->strip_left, out, start);
    if (self->decoder->denormalizes)
        TRY(denormalize(self, ending, out, start));
    drop_prompt(self, out, start);
    return TM_OK;
}

// ---- Pushing and ending

static tm_status push_piece(tm_stream *self, uint32_t piece, tm_bytes *out) {
    const tm_decoder *decoder = self->decoder;
    size_t start = out->count;
    if (decoder->restores_spaces) {
        if (self->last_traits & TM_SPACED_AFTER && decoder->traits[piece] & TM_SPACED_BEFORE)
            TRY(decoder->space == NO_PIECE ? TM_UNKNOWN_ID
                                           : add_surface(self, decoder->space, out));
        self->last_traits = decoder->traits[piece];
    }
    TRY(add_surface(self, piece, out));
    return finish_text(self, GOES_ON, out, start);
}

static tm_status end_text(tm_stream *self, ending ending, tm_bytes *out) {
    size_t start = out->count;
    if (ending == BREAKS_OFF)
        self->run.count -= unfinished_width(self->run);
    TRY(self->decoder->steps ? through_steps(self, NULL, ending, out) : release(self, 0, out));
    TRY(finish_text(self, ending, out, start));
    restart(self);
    return TM_OK;
}

tm_status tm_stream_push(tm_stream *self, uint32_t id, tm_bytes *out) {
    tm_ids found = {&id, 1, 1};
    TRY(find_pieces(self->decoder, &found, self->skips));
    return found.count ? push_piece(self, id, out) : TM_OK;
}

tm_status tm_stream_flush(tm_stream *self, tm_bytes *out) {
    return end_text(self, ENDS, out);
}

// ---- Starting

static tm_stream *empty_stream(const tm_decoder *decoder, unsigned skips) {
    size_t step_count = count_steps(decoder->steps);
    tm_stream *self = allocate_zeroed(1, sizeof *self + step_count * sizeof *self->states);
    if (self) {
        *self = (tm_stream){.decoder = decoder, .skips = skips, .step_count = step_count};
        restart(self);
    }
    return self;
}

static tm_status kept_if_ok(tm_status status, tm_stream **stream) {
    if (status != TM_OK) {
        tm_stream_free(*stream);
        *stream = NULL;
    }
    return status;
}

static tm_status read_prompt(tm_stream *self, tm_ids *prompt, tm_bytes *text, tm_stream **trial) {
    TRY(find_pieces(self->decoder, prompt, self->skips));
    if (!prompt->count)
        return TM_OK;
    for (size_t i = 0; i < prompt->count; i++, text->count = 0)
        TRY(push_piece(self, prompt->items[i], text));
    // The end of the prompt may still wait. A copy that breaks off here shows how long that is.
    TRY(tm_stream_copy(self, trial));
    TRY(end_text(*trial, BREAKS_OFF, text));
    self->waiting_of_prompt = text->count ? count_characters(text->items, text->count) : 0;
    return TM_OK;
}

tm_status tm_stream_new(const tm_decoder *decoder, tm_ids *prompt, unsigned skips,
                        tm_stream **stream) {
    if (!(*stream = empty_stream(decoder, skips)))
        return TM_NO_MEMORY;
    tm_stream *trial = NULL;
    tm_bytes text = {0};
    tm_status status = read_prompt(*stream, prompt, &text, &trial);
    tm_free(text.items);
    tm_stream_free(trial);
    return kept_if_ok(status, stream);
}

static tm_status copy_bytes(tm_bytes from, tm_bytes *to) {
    *to = (tm_bytes){0};
    return from.count ? append_text(to, (substring){from.items, from.count}) : TM_OK;
}

static tm_status copy_state(const tm_stream *from, tm_stream *to) {
    to->at_start = from->at_start;
    to->last_traits = from->last_traits;
    to->strip_left = from->strip_left;
    to->waiting_of_prompt = from->waiting_of_prompt;
    for (size_t i = 0; i < from->step_count; i++) {
        to->states[i] = from->states[i];
        TRY(copy_bytes(from->states[i].held, &to->states[i].held));
    }
    TRY(copy_bytes(from->run, &to->run));
    return copy_bytes(from->unmapped, &to->unmapped);
}

tm_status tm_stream_copy(const tm_stream *self, tm_stream **copy) {
    *copy = empty_stream(self->decoder, self->skips);
    return *copy ? kept_if_ok(copy_state(self, *copy), copy) : TM_NO_MEMORY;
}

void tm_stream_free(tm_stream *self) {
    if (!self)
        return;
    for (size_t i = 0; i < self->step_count; i++)
        tm_free(self->states[i].held.items);
    tm_free(self->run.items);
    tm_free(self->unmapped.items);
    step_work_free(&self->work);
    tm_free(self);
}
